/**
 * Pod addresses. They are handed out in turn, so that a freed one rests as long as it can: DNS caches and
 * connection tracking may still point at it.
 */
export class AddressPool {
  readonly #first: number;
  readonly #size: number;
  readonly #taken = new Set<string>();
  #next = 0;

  constructor(first: string, size: number) {
    this.#first = toNumber(first);
    this.#size = size;
  }

  /** Moves the turn past an address that was in use before the agent started. */
  skip(address: string): void {
    const offset = toNumber(address) - this.#first;
    if (offset < this.#size) this.#next = Math.max(this.#next, offset + 1);
  }

  take(): string {
    if (this.#taken.size >= this.#size) throw new Error(`All ${this.#size} pod addresses are in use`);
    for (;;) {
      const value = this.#first + (this.#next++ % this.#size);
      const address = [24, 16, 8, 0].map((shift) => (value >>> shift) & 255).join(".");
      if (this.#taken.has(address)) continue;
      this.#taken.add(address);
      return address;
    }
  }

  release(address: string): void {
    this.#taken.delete(address);
  }
}

function toNumber(address: string): number {
  return address.split(".").reduce((sum, part) => sum * 256 + Number(part), 0);
}
