// Drives each action of the autopilot with real load.
import { runVitest } from "../run-vitest.ts";

runVitest("autopilot");
