// The parts of some libraries through which the checkout's own values pass. Each namespace
// stands for the modules that library.go lists for it.

declare namespace react {
  interface RefObject<T> {
    current: T
  }
  type MutableRefObject<T> = RefObject<T>
  interface Context<T> {}
  type FC<P> = (props: P) => any
  type FunctionComponent<P> = FC<P>
  type ComponentType<P> = FC<P>
  type PropsWithChildren<P> = P
  class Component<P, S> {
    constructor(props: P)
    props: P
    state: S
  }
  class PureComponent<P, S> extends Component<P, S> {}
  function createContext<T>(initial: T): Context<T>
  function createRef<T>(): RefObject<T>
  function forwardRef<T, P>(render: (props: P, ref: RefObject<T>) => any): FC<P>
  function memo<T>(component: T): T
  function useCallback<T>(callback: T): T
  function useContext<T>(context: Context<T>): T
  function useMemo<T>(make: () => T): T
  function useRef<T>(initial: T): RefObject<T>
  function useState<T>(initial?: (() => T) | T): [T, (next: ((last: T) => T) | T) => void]
}

declare namespace mobx {
  function observer<T>(component: T): T
}

declare namespace vue {
  // Markup and reactive objects unwrap a ref, so it also has the members of what it holds.
  interface Ref<T> extends T {
    value: T
  }
  type ShallowRef<T> = Ref<T>
  type ComputedRef<T> = Ref<T>
  type WritableComputedRef<T> = Ref<T>
  type MaybeRef<T> = Ref<T>
  type Reactive<T> = T
  type UnwrapRef<T> = T
  type PropType<T> = () => T
  interface InjectionKey<T> {}
  function ref<T>(value?: T): Ref<T>
  function shallowRef<T>(value?: T): Ref<T>
  function useTemplateRef<T>(key: string): Ref<T>
  function computed<T>(get: (() => T) | { get(): T }): Ref<T>
  function reactive<T>(value: T): T
  function shallowReactive<T>(value: T): T
  function readonly<T>(value: T): T
  function markRaw<T>(value: T): T
  function toRaw<T>(value: T): T
  function toRefs<T>(value: T): T
  function unref<T>(value: Ref<T> | T): T
  function toValue<T>(value: Ref<T> | (() => T) | T): T
  function inject<T>(key: InjectionKey<T>, fallback?: T): T
  function watch<T>(source: Ref<T> | (() => T), callback: (value: T, old: T) => void, options?: any): any
  function defineComponent<T>(options: T): T
}
declare function defineModel<T>(name?: any, options?: any): vue.Ref<T>

declare namespace pinia {
  function defineStore<T>(options: T): () => T
  function defineStore<T>(id: any, store: (() => T) | T, options?: any): () => T
  function storeToRefs<T>(store: T): T
  function mapState<T>(use: () => T, keys: any): T
  function mapWritableState<T>(use: () => T, keys: any): T
  function mapActions<T>(use: () => T, keys: any): T
}

declare namespace zustand {
  type SetState<T> = (next: ((state: T) => T) | T, replace?: any) => void
  type StateCreator<T, In = any, Out = any, Slice = T> = (set: SetState<T>, get: () => T, store: StoreApi<T>) => Slice
  interface StoreApi<T> {
    getState(): T
    getInitialState(): T
    setState: SetState<T>
    subscribe(listener: (state: T, previous: T) => void): any
  }
  interface BoundStore<T> extends StoreApi<T> {
    (): T
    <U>(selector: (state: T) => U, equals?: any): U
  }
  function create<T>(): (initial: StateCreator<T>) => BoundStore<T>
  function create<T>(initial: StateCreator<T>): BoundStore<T>
  const createStore: typeof create
  const createWithEqualityFn: typeof create
  function useStore<T>(store: StoreApi<T>): T
  function useStore<T, U>(store: StoreApi<T>, selector: (state: T) => U): U
  function useShallow<T, U>(selector: (state: T) => U): (state: T) => U
  function persist<T>(initial: StateCreator<T>, options?: any): StateCreator<T>
  const devtools: typeof persist
  const immer: typeof persist
  const subscribeWithSelector: typeof persist
}

declare namespace svelte {
  // $store is what the store holds, and has the same node.
  interface Readable<T> extends T {
    subscribe(run: (value: T) => void): any
    update(change: (value: T) => T): void
    set(value: T): void
  }
  type Writable<T> = Readable<T>
  function writable<T>(value?: T, start?: any): Readable<T>
  function readable<T>(value?: T, start?: any): Readable<T>
  function get<T>(store: Readable<T>): T
  function getContext<T>(key: any): T
}
interface $Rune {
  <T>(value?: T): T
  raw<T>(value?: T): T
  snapshot<T>(value: T): T
  by<T>(compute: () => T): T
}
declare const $state: $Rune, $derived: $Rune, $bindable: $Rune

// Package component writes these calls.
declare function $$each<T>(items: Iterable<T>, body: (item: T) => void): void
declare function $$await<T>(promise: Promise<T> | T, body: (value: T) => void): void
