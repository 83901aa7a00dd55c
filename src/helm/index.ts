export { defineChart } from "./define-chart.ts";
