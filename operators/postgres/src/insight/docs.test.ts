import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ALERT_NAMES, alertsFor } from "./alerts.ts";
import { METRICS } from "./catalogue.ts";
import { dashboard } from "./dashboard.ts";

const read = (path: string) => readFileSync(new URL(`../../../../${path}`, import.meta.url), "utf8");
const metricsIn = (text: string) => [...new Set(text.match(/\bpgc_(?!custom_)[a-z_]+/g))].sort();
const rules = alertsFor({ namespace: "prod", name: "db", createdAt: new Date(0), maxBackupAge: 1, maxDrillAge: 1 });

test("every alert links to a runbook entry that has its severity and its wait, and there is no other entry", () => {
  const entries = read("docs/postgres-alerts.md")
    .split(/^## (?=Postgres)/m)
    .slice(1);
  expect(entries.map((entry) => entry.split("\n")[0])).toEqual(ALERT_NAMES);
  expect(rules.map(({ alert }) => alert)).toEqual(ALERT_NAMES);
  for (const [at, { alert, labels, annotations, for: wait }] of rules.entries()) {
    expect(annotations.runbook).toBe(`docs/postgres-alerts.md#${alert.toLowerCase()}`);
    expect(entries[at].toLowerCase()).toContain(
      `${labels.severity}, after ${wait.replace("m", " min").replace("h", " h")}`,
    );
  }
});

test("the docs list exactly the metrics that there are", () => {
  expect(metricsIn(read("docs/postgres-monitoring.md"))).toEqual(Object.keys(METRICS).sort());
});

test("the alerts, the runbook and the dashboard name no other", () => {
  const named = metricsIn(JSON.stringify([rules, dashboard()]) + read("docs/postgres-alerts.md"));
  expect(Object.keys(METRICS)).toEqual(expect.arrayContaining(named));
});
