// The Helm chart under real Helm with the operator in pods, and the OLM bundle under the Operator Framework's validators.
import { runVitest } from "../run-vitest.ts";

runVitest("packaging");
