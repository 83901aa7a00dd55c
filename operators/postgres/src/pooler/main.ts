import { messageOf, systemClock } from "trimtab";
import { podLogger } from "../insight/pod-log.ts";
import { runPooler } from "./run.ts";

/** The Service goes on sending clients here until every node has heard that this pod is going. */
const LINGER_MS = 5000;

const log = podLogger("pooler");
const stopping = new AbortController();
for (const signal of ["SIGTERM", "SIGINT"]) {
  process.on(signal, () => systemClock.after(LINGER_MS, () => stopping.abort()));
}

try {
  await runPooler(log, stopping.signal);
  process.exit(0);
} catch (error) {
  if (error === stopping.signal.reason) process.exit(0);
  log.error(messageOf(error));
  process.exit(1);
}
