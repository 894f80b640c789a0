// The part of the standard library through which the checkout's own
// values pass. A member that is not here is external, and of unknown type.

interface String {
  trim(): string
  slice(start?: number, end?: number): string
  substring(start: number, end?: number): string
  replace(pattern: any, replacement: any): string
  toLowerCase(): string
  toUpperCase(): string
  split(separator: any, limit?: number): string[]
}
interface Number {}
interface Boolean {}
interface RegExp {}

interface Iterable<T> {}
interface Iterator<T> extends Iterable<T> {
  next(): { value: T }
}
type IterableIterator<T> = Iterator<T>
type Generator<T> = Iterator<T>
type AsyncIterable<T> = Iterable<T>
type AsyncIterableIterator<T> = Iterable<T>
type AsyncGenerator<T> = Iterable<T>

interface Array<T> extends Iterable<T> {
  [index: number]: T
  at(index: number): T
  pop(): T
  shift(): T
  push(...items: T[]): number
  unshift(...items: T[]): number
  concat(...items: any[]): T[]
  slice(start?: number, end?: number): T[]
  splice(start: number, count?: number, ...items: T[]): T[]
  reverse(): T[]
  toReversed(): T[]
  sort(compare?: (a: T, b: T) => number): T[]
  toSorted(compare?: (a: T, b: T) => number): T[]
  filter(test: (item: T) => any): T[]
  find(test: (item: T) => any): T
  findLast(test: (item: T) => any): T
  findIndex(test: (item: T) => any): number
  findLastIndex(test: (item: T) => any): number
  some(test: (item: T) => any): boolean
  every(test: (item: T) => any): boolean
  forEach(visit: (item: T) => void): void
  map<U>(change: (item: T) => U): U[]
  flatMap<U>(change: (item: T) => U[] | U): U[]
  reduce(step: (sum: T, item: T) => T): T
  reduce<U>(step: (sum: U, item: T) => any, initial: U): U
  reduceRight<U>(step: (sum: U, item: T) => any, initial: U): U
  join(separator?: string): string
  values(): Iterator<T>
  entries(): Iterator<[number, T]>
}
type ReadonlyArray<T> = T[]
type ArrayLike<T> = T[]
interface ArrayConstructor {
  new <T>(...items: any[]): T[]
  from<T>(items: Iterable<T>): T[]
  from<T, U>(items: Iterable<T>, change: (item: T) => U): U[]
}
declare const Array: ArrayConstructor

declare class Set<T> implements Iterable<T> {
  constructor(items?: Iterable<T>)
  add(item: T): this
  forEach(visit: (item: T) => void): void
  keys(): Iterator<T>
  values(): Iterator<T>
}
type ReadonlySet<T> = Set<T>

declare class Map<K, V> implements Iterable<[K, V]> {
  constructor(entries?: Iterable<[K, V]>)
  get(key: K): V
  set(key: K, value: V): this
  forEach(visit: (value: V, key: K) => void): void
  keys(): Iterator<K>
  values(): Iterator<V>
  entries(): Iterator<[K, V]>
}
type ReadonlyMap<K, V> = Map<K, V>
declare class WeakMap<K, V> {
  get(key: K): V
  set(key: K, value: V): this
}
declare class WeakRef<T> {
  constructor(target: T)
  deref(): T
}

interface Promise<T> {
  then<U>(next?: (value: T) => Promise<U> | U, failed?: any): Promise<U>
  catch(failed: any): Promise<T>
  finally(done: any): Promise<T>
}
type PromiseLike<T> = Promise<T>
interface PromiseConstructor {
  new <T>(run: (resolve: (value: T) => void) => void): Promise<T>
  resolve<T>(value: Promise<T> | T): Promise<T>
  // Any other iterable gives each place the type of its elements.
  all<A, B, C, D, E, F, G, H>(values: [A, B, C, D, E, F, G, H]):
    Promise<[Awaited<A>, Awaited<B>, Awaited<C>, Awaited<D>, Awaited<E>, Awaited<F>, Awaited<G>, Awaited<H>]>
  race<T>(values: Iterable<Promise<T> | T>): Promise<T>
}
declare const Promise: PromiseConstructor

interface ObjectConstructor {
  assign<A, B = never, C = never>(target: A, source?: B, more?: C): A & B & C
  create<T>(prototype: T): T
  freeze<T>(value: T): T
  seal<T>(value: T): T
  keys(value: any): string[]
  values<T>(value: { [key: string]: T }): T[]
  entries<T>(value: { [key: string]: T }): [string, T][]
}
declare const Object: ObjectConstructor

interface ProxyConstructor {
  new <T>(target: T, handler: any): T
}
declare const Proxy: ProxyConstructor

type Partial<T> = T
type Required<T> = T
type Readonly<T> = T
type NonNullable<T> = T
type NoInfer<T> = T
type Pick<T, K> = T
type Omit<T, K> = T
type ThisType<T> = never
type Record<K, T> = { [key: string]: T }
type Exclude<T, U> = T extends U ? never : T
type Extract<T, U> = T extends U ? T : never
type Awaited<T> = T extends Promise<infer U> ? U : T
type ReturnType<T> = T extends () => infer R ? R : any
type InstanceType<T> = T extends new () => infer R ? R : any
