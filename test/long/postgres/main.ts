// The PostgreSQL operator's slow day-two tests on real pods.
import { runVitest } from "../run-vitest.ts";

runVitest("postgres");
