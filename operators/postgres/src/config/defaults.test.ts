import { expect, test } from "vitest";
import { preloadParameters } from "./defaults.ts";

test.for([
  [" ", "pg_stat_statements"],
  ["citus, auto_explain", "citus, auto_explain,pg_stat_statements"],
  ["my_pg_stat_statements", "my_pg_stat_statements,pg_stat_statements"],
  ["pg_stat_statements , pg_stat_kcache", "pg_stat_statements , pg_stat_kcache"],
  ['a,"$libdir/pg_stat_statements"', 'a,"$libdir/pg_stat_statements"'],
])("the owner's libraries %j are loaded as %j", ([owners, loaded]) => {
  expect(preloadParameters({ shared_preload_libraries: owners })).toEqual({ shared_preload_libraries: loaded });
});
