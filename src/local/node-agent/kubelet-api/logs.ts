import type { ServerResponse } from "node:http";
import type { ContainerLog } from "../run/container-log.ts";
import { type LogEntry, renderEntries } from "../run/log-format.ts";

/** A follower that falls this far behind is cut off, so that it cannot fill the agent's memory. */
const BACKLOG_LIMIT: number = 32 * 2 ** 20;

/** Answers a `kubectl logs`. The API server has checked the query. */
export function serveLogs(response: ServerResponse, log: ContainerLog, query: URLSearchParams, now: number): void {
  const number = (name: string): number => Number(query.get(name) ?? Number.POSITIVE_INFINITY);
  const sinceTime = query.get("sinceTime");
  const since = sinceTime ? Date.parse(sinceTime) : now - number("sinceSeconds") * 1000;
  let room = number("limitBytes");
  const end = (): void => void response.end();
  const write = (entries: readonly LogEntry[]): void => {
    if (response.writableEnded) return;
    const recent = entries.filter(({ time }) => Date.parse(time) >= since);
    const bytes = renderEntries(recent, query.get("timestamps") === "true").subarray(0, room);
    response.write(bytes);
    room -= bytes.length;
    if (room === 0) end();
    else if (response.writableLength > BACKLOG_LIMIT) response.destroy();
  };

  const stored = log.read();
  response.writeHead(200, { "content-type": "text/plain" }).flushHeaders();
  write(stored.slice(Math.max(0, stored.length - number("tailLines"))));
  if (query.get("follow") === "true") response.once("close", log.follow({ write, end }));
  else end();
}
