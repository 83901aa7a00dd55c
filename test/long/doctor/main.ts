// The doctor on real pods: crashes, logs and webhooks, healthy operators, and a large cluster.
import { runVitest } from "../run-vitest.ts";

runVitest("doctor");
