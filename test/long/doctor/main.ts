// The doctor on real pods: crashes, logs and webhooks, healthy operators, a large cluster, and the slower cases.
import { runVitest } from "../run-vitest.ts";

runVitest("doctor");
