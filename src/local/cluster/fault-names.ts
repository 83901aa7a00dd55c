export const FAULTS = ["kill", "pause", "partition", "stall-disk", "wipe", "heal"] as const;

export type Fault = (typeof FAULTS)[number];
