"""One use of each feature, as each interface spells it. `interfaces` times them."""

from benchmarks.features.changing import cataloguing, exchanging, indexing
from benchmarks.features.finding import browsing, recognising, searching, video

# Those that only read come first, so that none of them pays for another's change.
GROUPS = [searching, video, browsing, recognising, cataloguing, exchanging, indexing]
