const NUMBER: string = "(0|[1-9]\\d{0,8})";
const PART: string = `(${NUMBER}|\\d*[a-z]([-a-z\\d]*[a-z\\d])?)`;
const VERSION: RegExp = new RegExp(`^v?(${NUMBER}\\.${NUMBER}\\.${NUMBER}(-${PART}(\\.${PART})*)?)$`);

/** A semantic version without its `v`. Capitals and build metadata are refused, since it goes into names and labels. */
export function parseVersion(text: string): string {
  const version = text.length <= 63 && VERSION.exec(text)?.[1];
  if (version) return version;
  throw new RangeError(`A version looks like 1.2.0 or 1.2.0-rc.1, and ${JSON.stringify(text)} does not.`);
}

/** Whether `a` comes before `b`, by the precedence of semantic versions. */
export function precedes(a: string, b: string): boolean {
  const [left, right] = [partsOf(a), partsOf(b)];
  for (let index = 0; index < Math.max(left.length, right.length); index++) {
    const [x, y] = [left[index], right[index]];
    if (x === y) continue;
    // A release follows its pre-releases, but a longer pre-release follows a shorter one.
    if (x === undefined || y === undefined) return (x === undefined) !== (index === 3);
    return typeof x === typeof y ? x < y : typeof x === "number";
  }
  return false;
}

function partsOf(version: string): (number | string)[] {
  const parts = version.replace("-", ".").split(".");
  return parts.map((part) => (/^\d+$/.test(part) ? Number(part) : part));
}
