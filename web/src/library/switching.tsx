/** Switching a descriptor or an annotator off erases its work, so that is asked about first. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Descriptor } from "../api/types";
import { setEnabled } from "../tuning/descriptors";
import { Confirm } from "../ui/Confirm";
import { Switch } from "../ui/fields";

const describedAnew = (label: string): ComponentChildren =>
  `Searches will no longer use “${label}”, and its space is freed. To switch it on again, every picture has to be described anew.`;

export function useSwitches(warning = describedAnew) {
  const [doubted, setDoubted] = useState<Descriptor | null>(null);
  const switchFor = (descriptor: Descriptor) => (
    <Switch
      key={descriptor.name}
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
