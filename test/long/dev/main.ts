// `trimtab dev` on clusters of its own, and the inspector in Chromium.
import { runVitest } from "../run-vitest.ts";

runVitest("dev");
