export { type FaultProxy, type ProxyOptions, startProxy } from "./proxy.ts";
export type { Match, SeenRequest } from "./request.ts";
export type { Answer, Rule } from "./rules.ts";
