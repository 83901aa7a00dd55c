import { AUTH_SCHEMA } from "../config/pgbouncer.ts";

/** Gives `kubectl pgc top` its view, in database `postgres`. It shows the statements of every database. */
export const ENSURE_STATEMENTS: string = `
  create schema if not exists ${AUTH_SCHEMA};
  create extension if not exists pg_stat_statements schema ${AUTH_SCHEMA}`;
