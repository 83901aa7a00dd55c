export { type FaultProxy, type ProxyOptions, startProxy } from "./proxy.ts";
