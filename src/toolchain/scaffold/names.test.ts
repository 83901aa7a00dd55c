import { expect, test } from "vitest";
import { camelCased, dashed, defaultName, PROBLEM_WITH } from "./names.ts";

test.for([
  [
    "group",
    ["example.com", "a-1.b.example", "notk8s.io"],
    ["shop", "Example.com", "a..b", "x.k8s.io", `${"a".repeat(64)}.com`],
  ],
  ["kind", ["A", "WebApp2", "A".repeat(54)], ["webApp", "Web-App", "Café", "A".repeat(55)]],
  ["version", ["v1", "v10beta2"], ["1", "v0", "v1beta", "V1"]],
  ["name", ["a", "shop-2"], ["2shop", "shop-", "Shop", "a".repeat(51)]],
])("a %s is checked, and can hold nothing that means something in code", ([which, good, bad]) => {
  const marked = ['"', "`", "$", "\\", "/", " ", "\n"].map((mark) => good[0] + mark);
  expect(good.filter(PROBLEM_WITH[which])).toEqual([]);
  expect(["", ...bad, ...marked].filter((text) => !PROBLEM_WITH[which](text))).toEqual([]);
});

test("files and constants are named after the words of a kind", () => {
  const folders = ["WebApp", "HTTPRoute", "S3Bucket", "DNS"].map(dashed);
  expect(folders).toEqual(["web-app", "http-route", "s3-bucket", "dns"]);
  expect(folders.map(camelCased)).toEqual(["webApp", "httpRoute", "s3Bucket", "dns"]);
});

test("an operator is named after its folder, or else after its kind", () => {
  const names = ["a/My Shop_2/", "2026", "/", "été"].map((folder) => defaultName(folder, "WebApp"));
  expect(names).toEqual(["my-shop-2", "webapp", "webapp", "webapp"]);
});
