import fc from "fast-check";
import { expect, test } from "vitest";
import { byNamespace } from "./store.ts";
import { View } from "./view.ts";

const objectAt = (name, uid, version, shown = true) => ({
  apiVersion: "v1",
  kind: "Thing",
  metadata: { namespace: "ns", name, uid, resourceVersion: `${version}`, creationTimestamp: "" },
  shown,
});

const step = fc.record({
  action: fc.constantFrom("write", "write", "hide", "delete", "deliver", "deliver", "bookmark", "list", "listed"),
  name: fc.constantFrom("a", "b"),
  ours: fc.boolean(),
});

test("whatever the watch's lag, no read is older than our last write, and the view ends equal to the server", () => {
  const history = fc.property(fc.array(step, { maxLength: 60 }), (steps) => {
    const heard = new Map();
    const written = new Set();
    const view = new View(({ old, current }) => {
      const { name } = (current ?? old).metadata;
      // Only something that we wrote ourselves can be taken back without having been announced.
      if (!written.has(old)) expect(heard.get(name)).toBe(old);
      heard.set(name, current);
    });
    const server = new Map();
    /** For each name, every state that a watcher could have seen, and the first that we may still be shown. */
    const states = { a: [undefined], b: [undefined] };
    const floor = { a: 0, b: 0 };
    let events = [];
    let snapshot;
    let version = 8;
    const visible = () => new Map([...server].filter(([, object]) => object.shown));
    view.listing();
    view.replace(new Map(), "8");

    const finishList = () => {
      view.replace(snapshot.objects, `${snapshot.version}`);
      events = events.filter(({ object }) => Number(object.metadata.resourceVersion) > snapshot.version);
      snapshot = undefined;
    };
    for (const { action, name, ours } of steps) {
      const key = `ns/${name}`;
      const old = server.get(key);
      if (action === "write" || action === "hide") {
        const object = objectAt(name, old?.metadata.uid ?? `uid${version}`, ++version, action === "write");
        server.set(key, object);
        if (object.shown || old?.shown) events.push({ object, deleted: !object.shown });
        states[name].push(object.shown ? object : undefined);
        if (ours) written.add(object);
        if (ours) view.learn(key, { version: `${version}`, object: object.shown ? object : undefined });
      } else if (action === "delete" && old) {
        server.delete(key);
        version++;
        if (old.shown) events.push({ object: objectAt(name, old.metadata.uid, version), deleted: true });
        states[name].push(undefined);
        if (ours) view.learn(key, { version: old.metadata.resourceVersion, goneUid: old.metadata.uid });
      } else if (action === "list" && !snapshot) {
        view.listing();
        snapshot = { objects: visible(), version };
      } else if (action === "listed" && snapshot) finishList();
      else if (action === "deliver" && !snapshot && events[0]) view.event(events[0].object, events.shift().deleted);
      else if (action === "bookmark" && !snapshot && events.length === 0) view.bookmark(`${version}`);
      if (ours && (action === "write" || action === "hide" || (action === "delete" && old))) {
        floor[name] = states[name].length - 1;
      }
      for (const each of ["a", "b"]) {
        const allowed = states[each].slice(floor[each]).map((state) => state?.metadata.resourceVersion);
        expect(allowed).toContain(view.store.get(`ns/${each}`)?.metadata.resourceVersion);
      }
    }
    if (snapshot) finishList();
    for (const { object, deleted } of events) view.event(object, deleted);
    expect(new Set(view.store.find(byNamespace, "ns"))).toEqual(new Set(visible().values()));
  });
  fc.assert(history, { seed: 7, numRuns: 1500 });
});

test("an echo that overtakes the reply to its write is held back, and then comes with its author", () => {
  const heard = [];
  const view = new View(({ current }, author) => heard.push(`${current.metadata.resourceVersion} ${author}`));
  view.replace(new Map(), "1");
  const end = view.writing("ns/a");
  view.event(objectAt("a", "u", 2), false);
  view.event(objectAt("a", "u", 3), false);
  expect(heard).toEqual([]);
  end({ version: "3", object: objectAt("a", "u", 3), author: "us" });
  expect(heard).toEqual(["2 undefined", "3 us"]);
});

test("after the server went back in time, a new list overrules what we wrote", () => {
  const view = new View(() => {});
  view.replace(new Map(), "100");
  view.learn("ns/a", { version: "200", object: objectAt("a", "u", 200) });
  view.listing();
  view.replace(new Map(), "50");
  expect(view.store.all()).toEqual([]);
});

test("a list that lacks what we wrote while the watch was down tells of its deletion", () => {
  const heard = [];
  const view = new View((change) => heard.push(change));
  const ours = objectAt("a", "u", 11);
  view.replace(new Map(), "10");
  view.learn("ns/a", { version: "11", object: ours });
  view.listing();
  view.replace(new Map(), "20");
  expect(heard).toEqual([{ old: ours, initial: false }]);
});
