/** An amount as Kubernetes writes it: `"500m"`, `"1.5Gi"`, `"1e3"` or a plain number. */
export type Quantity = string | number;

/** The exponent has at most two digits, so that no parser is asked for a power of ten that takes minutes. */
export const QUANTITY: RegExp = /^([+-]?)([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$/;
export const MAX_QUANTITY_LENGTH = 64;

const DECIMAL_SUFFIXES = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const BINARY_SUFFIXES = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const NANOS = 1_000_000_000n;
const BINARY_CAP = (2n ** 63n - 1n) * NANOS;

/**
 * The value of a quantity in whole units (bytes, cores), with a fraction rounded away from zero.
 * Throws a `RangeError` for anything that is not a quantity.
 *
 * @example
 * parseQuantity("1.5Gi"); // 1610612736n
 * parseQuantity("250m", "m"); // 250n
 */
export function parseQuantity(quantity: Quantity, unit: "" | "m" | "u" | "n" = ""): bigint {
  const nanos = nanosOf(quantity);
  const divisor = 1000n ** BigInt(DECIMAL_SUFFIXES.indexOf(unit));
  return nanos < 0n ? -divideUp(-nanos, divisor) : divideUp(nanos, divisor);
}

/** Compares by value, as a sort does: `"1.5Gi"` and `"1536Mi"` give 0. */
export function compareQuantities(a: Quantity, b: Quantity): -1 | 0 | 1 {
  const difference = nanosOf(a) - nanosOf(b);
  return difference < 0n ? -1 : difference > 0n ? 1 : 0;
}

function nanosOf(quantity: Quantity): bigint {
  const text = String(quantity);
  const match = text.length <= MAX_QUANTITY_LENGTH ? QUANTITY.exec(text) : null;
  if (!match) {
    const shown = JSON.stringify(text.slice(0, MAX_QUANTITY_LENGTH));
    throw new RangeError(`${shown} is not a quantity: write a number and a suffix, like "500m", "2G" or "10Gi"`);
  }
  const [, sign, number = "", suffix = ""] = match;
  const [whole = "", fraction = ""] = number.split(".");
  const binary = BINARY_SUFFIXES.indexOf(suffix) + 1;
  const decimal = DECIMAL_SUFFIXES.indexOf(binary ? "" : suffix);
  const exponent = (decimal < 0 ? 9 + Number(suffix.slice(1)) : 3 * decimal) - fraction.length;
  const digits = BigInt(whole + fraction) * 1024n ** BigInt(binary);
  const scale = 10n ** BigInt(Math.abs(exponent));
  const exact = exponent < 0 ? divideUp(digits, scale) : digits * scale;
  // The API server caps amounts with a binary suffix, and only those.
  const size = binary && exact > BINARY_CAP ? BINARY_CAP : exact;
  return sign === "-" ? -size : size;
}

function divideUp(value: bigint, divisor: bigint): bigint {
  return (value + divisor - 1n) / divisor;
}
