/** Who is looking, and what they may do. */

import { signal } from "@preact/signals";

export const may = signal({ edit: true, manage: true });
