// Runs before the page does. See browser.py.

if (location.protocol === "http:") {
  // Each visit starts without a selection, a drawing or the tour.
  sessionStorage.clear();
  localStorage.clear();
  localStorage["findsight preference tour seen"] = true;

  const isPoll = (address) => /\/(status|report)$/.test(address);
  let [start, end, pending] = [0, 0, 0];

  function finish(time = performance.now()) {
    end = Math.max(end, time);
  }

  for (const gesture of ["pointerup", "keydown", "change"])
    addEventListener(gesture, ({ timeStamp }) => finish((start = timeStamp)), true);
  addEventListener("playing", () => finish(), true);
  new PerformanceObserver((replies) => {
    for (const { name, responseEnd } of replies.getEntries())
      if (!isPoll(name)) finish(responseEnd);
  }).observe({ type: "resource", buffered: true });

  const plainFetch = fetch;
  window.fetch = (address, options) => {
    if (isPoll(address)) return plainFetch(address, options);
    pending++;
    return plainFetch(address, options).finally(() => {
      pending--;
      finish();
    });
  };

  const isWaiting = () =>
    pending ||
    document.querySelector("[aria-busy=true]") ||
    [...document.images].some((image) => !image.complete && image.loading !== "lazy");

  /** The milliseconds since the last gesture, once nothing has happened for `calm` of them. */
  async function settled(calm) {
    for (let since = end; ; since = Math.max(since, end)) {
      await new Promise((resolve) => setTimeout(resolve, 20));
      if (isWaiting()) since = performance.now();
      else if (performance.now() - Math.max(since, end) > calm) return end - start;
    }
  }

  window.stopwatch = { finish, settled };
}
