/*
 * Logs and messages can hold secrets, so none is ever printed. A clue is a sentence of our own, chosen by what a text
 * holds.
 */

type Clues = readonly (readonly [pattern: RegExp, clue: string])[];

const IN_LOGS: Clues = [
  [/no matches for kind|The cluster has no kind/, "a kind that it needs is not installed"],
  [/leader election lost/, "it lost its Lease"],
  [/tls\.(crt|key): no such file/, "its serving certificate is not mounted"],
  [/address already in use/, "a port that it needs is taken"],
  [
    /flag provided but not defined|[Uu]nknown (flag|option)|No such option/,
    "it was given a flag that it does not know",
  ],
  [/exec format error/, "its image is for another processor"],
  [/^panic: |^Traceback \(most recent call last\)|^Exception in thread |^Node\.js v\d/m, "an error was not caught"],
];

const IN_REFUSALS: Clues = [
  [/serviceaccount "[^"]*" not found/, "its ServiceAccount does not exist"],
  [/exceeded quota|failed quota/, "a ResourceQuota of its namespace does not allow them"],
  [/violates PodSecurity/, "they break the Pod Security level of its namespace"],
  [/failed calling webhook/, "an admission webhook for pods is down"],
  [/denied (the )?request/, "an admission webhook or policy denies them"],
];

const IN_SCHEDULING: Clues = [
  [/Insufficient cpu/, "too little CPU is free"],
  [/Insufficient memory/, "too little memory is free"],
  [/Too many pods/, "nodes are full"],
  [/node affinity\/selector/, "nodes do not match its node selector or affinity"],
  [/untolerated taint/, "nodes have taints that it does not tolerate"],
  [/anti-affinity|topology spread/, "its rules for spreading pods cannot be met"],
  [/were unschedulable/, "nodes are cordoned"],
  [/persistentvolumeclaim/i, "its volume is not available"],
];

const IN_PULLS: Clues = [
  [/unauthorized|access denied|authorization failed|403 Forbidden/i, "the registry refuses its credentials"],
  [/not found|manifest unknown/i, "the registry has no such image"],
  [/no such host|i\/o timeout|connection refused/, "the node cannot reach the registry"],
];

function cluesBy(clues: Clues): (text: string | undefined) => string[] {
  return (text = "") => clues.filter(([pattern]) => pattern.test(text)).map(([, clue]) => clue);
}

type Reading = (text: string | undefined) => string[];
export const cluesInLog: Reading = cluesBy(IN_LOGS);
export const cluesInRefusal: Reading = cluesBy(IN_REFUSALS);
export const cluesInScheduling: Reading = cluesBy(IN_SCHEDULING);
export const cluesInPull: Reading = cluesBy(IN_PULLS);

/** `secret "tls"`, if the text says that a Secret or ConfigMap is missing. */
export function missingSourceIn(text: string = ""): string | undefined {
  return /\b((?:secret|configmap) "[a-z0-9.-]{1,253}") not found/i.exec(text)?.[1];
}
