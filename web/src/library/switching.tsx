/** Switching a descriptor or an annotator off erases its work, so that is asked about first. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Descriptor } from "../api/types";
import { setEnabled } from "../tuning/descriptors";
import { Confirm } from "../ui/Confirm";
import { Switch } from "../ui/fields";

export function useSwitches(warning: (label: string) => ComponentChildren) {
  const [doubted, setDoubted] = useState<Descriptor | null>(null);
  const switchFor = (descriptor: Descriptor) => (
    <Switch
      label={descriptor.label}
      isOn={descriptor.enabled && descriptor !== doubted}
      onChange={(isOn) => {
        setDoubted(isOn ? null : descriptor);
        if (isOn) setEnabled(descriptor.name, true);
      }}
    />
  );
  const question = doubted && (
    <Confirm
      key={doubted.name}
      verb="Switch off"
      work={async () => setEnabled(doubted.name, false)}
      onClose={() => setDoubted(null)}
    >
      {warning(doubted.label)}
    </Confirm>
  );
  return { switchFor, question };
}
