// Operators made from Helm charts: new projects, an image in a pod, and Helm 3.
import { runVitest } from "../run-vitest.ts";

runVitest("from-helm");
