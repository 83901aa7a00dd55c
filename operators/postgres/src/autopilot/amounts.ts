import { parseQuantity, type Quantity } from "trimtab";

export function mebibytes(quantity: Quantity): number {
  return Number(parseQuantity(quantity) / 2n ** 20n);
}

export function millicores(quantity: Quantity): number {
  return Number(parseQuantity(quantity, "m"));
}

/** The lower bound wins, since that is the owner's own value. */
export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}

export function roundUp(value: number, step: number): number {
  return Math.ceil(value / step) * step;
}

export function powerOfTwoFrom(value: number): number {
  return 2 ** Math.ceil(Math.log2(Math.max(1, value)));
}

export function sum(values: readonly number[]): number {
  return values.reduce((a, b) => a + b, 0);
}

export function showNumber(value: number): string {
  return String(value >= 10 ? Math.round(value) : Number(value.toFixed(1)));
}

export function showCount(count: number, noun: string): string {
  return `${showNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function showMiB(mib: number): string {
  if (mib >= 1024) return `${showNumber(mib / 1024)} GiB`;
  return mib >= 1 || mib === 0 ? `${showNumber(mib)} MiB` : `${showNumber(mib * 1024)} KiB`;
}

export function showSeconds(seconds: number): string {
  if (seconds < 120) return `${Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}
