// Tests the PostgreSQL operator's metrics, alerts and logs, with real Prometheus.
import { runVitest } from "../run-vitest.ts";

runVitest("insight");
