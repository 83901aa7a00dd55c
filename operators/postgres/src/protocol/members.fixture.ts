import { BLANK_RECORD } from "./record.ts";

export const system = { id: "7001", major: 16 };
export const member = (ordinal: number, incarnation = `v${ordinal}`) => ({ name: `db-${ordinal}`, incarnation });
export const quorum = (count: number, ...ordinals: number[]) => ({ count, standbys: ordinals.map((n) => member(n)) });
export const primary = { ...member(0), address: "10.0.0.1" };
export const active = { ...BLANK_RECORD, system, primary, quorums: [quorum(1, 1, 2)] };
export const primaryData = { system, standby: false };
export const standbyData = { system, standby: true };
