// The part of the standard library through which a checkout's own types pass. Signatures
// are cut down to what decides a result, and one Adapter stands for most iterators.
// A collection's `holding` gives its type once a value has been put in it.
mod std {
mod clone { trait Clone { fn clone(&self) -> Self; fn to_owned(&self) -> Self; } }
mod default { trait Default { fn default() -> Self; } }
mod convert {
    trait From<T> { fn from(value: T) -> Self; }
    trait Into<T> { fn into(self) -> T; }
    trait TryInto<T> { fn try_into(self) -> Result<T>; }
    trait AsRef<T> { fn as_ref(&self) -> T; }
    trait AsMut<T> { fn as_mut(&self) -> T; }
    fn identity<T>(value: T) -> T;
}
mod ops {
    trait Deref { type Target; fn deref(&self) -> Self::Target; fn deref_mut(&self) -> Self::Target; }
    trait Index<I> { type Output; fn index(&self, index: I) -> Self::Output; }
    type Range<T> = Adapter<T>;
    type RangeInclusive<T> = Adapter<T>;
}
mod cmp { fn min<T>(a: T, b: T) -> T; fn max<T>(a: T, b: T) -> T; }
mod mem {
    fn replace<T>(place: T, value: T) -> T;
    fn take<T>(place: T) -> T;
    #[derive(Clone)] struct ManuallyDrop<T>;
    impl<T> ManuallyDrop<T> { fn new(value: T) -> Self; fn into_inner(slot: Self) -> T; fn deref(&self) -> T; }
}
mod tuple { #[derive(Clone)] struct Tuple<A, B, C, D, E, F>(A, B, C, D, E, F); }
mod io { type Result<T> = std::result::Result<T, std::io::Error>; }
mod future { trait Future { type Output; fn r#await(self) -> Self::Output; fn poll(self) -> std::task::Poll<Self::Output>; } }
mod task {
    enum Poll<T> { Ready(T), Pending }
    impl<T> Poll<T> { fn map<U>(self, f: fn(T) -> U) -> Poll<U>; fn map_err(self) -> Self; }
    impl<T, E> Poll<Result<T, E>> { fn unwrap(self) -> Poll<T>; }
    impl<T, E> Poll<Option<Result<T, E>>> { fn unwrap(self) -> Poll<Option<T>>; }
}

mod option {
    #[derive(Clone)] enum Option<T> { Some(T), None }
    fn Some<T>(value: T) -> Option<T>;
    const None: Option<_>;
    impl<T> Option<T> {
        fn unwrap(self) -> T; fn expect(self) -> T; fn unwrap_or(self, default: T) -> T; fn unwrap_or_default(self) -> T;
        fn unwrap_or_else(self, f: fn() -> T) -> T; fn unwrap_unchecked(self) -> T;
        fn insert(self, value: T) -> T; fn get_or_insert(self, value: T) -> T; fn get_or_insert_with(self, f: fn() -> T) -> T;
        fn as_ref(self) -> Self; fn as_mut(self) -> Self; fn as_pin_mut(self) -> Self; fn cloned(self) -> Self; fn copied(self) -> Self;
        fn as_deref(self) -> Option<T::Target>; fn as_deref_mut(self) -> Option<T::Target>;
        fn take(self) -> Self; fn replace(self, value: T) -> Self; fn or(self, other: Self) -> Self; fn or_else(self, f: fn() -> Self) -> Self;
        fn filter(self, f: fn(T)) -> Self; fn inspect(self, f: fn(T)) -> Self; fn is_some_and(self, f: fn(T)) -> bool; fn is_none_or(self, f: fn(T)) -> bool;
        fn map<U>(self, f: fn(T) -> U) -> Option<U>; fn and_then<U>(self, f: fn(T) -> Option<U>) -> Option<U>;
        fn map_or<U>(self, default: U, f: fn(T) -> U) -> U; fn map_or_else<U>(self, default: fn() -> U, f: fn(T) -> U) -> U;
        fn ok_or<E>(self, error: E) -> Result<T, E>; fn ok_or_else<E>(self, f: fn() -> E) -> Result<T, E>;
        fn and<U>(self, other: Option<U>) -> Option<U>; fn zip<U>(self, other: Option<U>) -> Option<(T, U)>; fn flatten(self) -> T;
        fn iter(self) -> Adapter<T>; fn iter_mut(self) -> Adapter<T>;
    }
    impl<T, E> Option<Result<T, E>> { fn transpose(self) -> Result<Option<T>, E>; }
    impl<T> IntoIterator for Option<T> { type Item = T; }
}
mod result {
    #[derive(Clone)] enum Result<T, E> { Ok(T), Err(E) }
    fn Ok<T>(value: T) -> Result<T, _>;
    fn Err<E>(error: E) -> Result<_, E>;
    impl<T, E> Result<T, E> {
        fn unwrap(self) -> T; fn expect(self) -> T; fn unwrap_or(self, default: T) -> T; fn unwrap_or_default(self) -> T;
        fn unwrap_or_else(self, f: fn(E) -> T) -> T; fn unwrap_err(self) -> E; fn expect_err(self) -> E;
        fn ok(self) -> Option<T>; fn err(self) -> Option<E>; fn as_ref(self) -> Self; fn as_mut(self) -> Self;
        fn cloned(self) -> Self; fn copied(self) -> Self; fn inspect(self, f: fn(T)) -> Self; fn inspect_err(self, f: fn(E)) -> Self;
        fn is_ok_and(self, f: fn(T)) -> bool; fn is_err_and(self, f: fn(E)) -> bool;
        fn map<U>(self, f: fn(T) -> U) -> Result<U, E>; fn map_err<F>(self, f: fn(E) -> F) -> Result<T, F>;
        fn map_or<U>(self, default: U, f: fn(T) -> U) -> U; fn map_or_else<U>(self, default: fn(E) -> U, f: fn(T) -> U) -> U;
        fn and_then<U>(self, f: fn(T) -> Result<U, E>) -> Result<U, E>; fn and<U>(self, other: Result<U, E>) -> Result<U, E>;
        fn or_else<F>(self, f: fn(E) -> Result<T, F>) -> Result<T, F>; fn or<F>(self, other: Result<T, F>) -> Result<T, F>;
        fn iter(self) -> Adapter<T>;
    }
    impl<T, E> Result<Option<T>, E> { fn transpose(self) -> Option<Result<T, E>>; }
    impl<T, E> IntoIterator for Result<T, E> { type Item = T; }
}

mod iter {
    trait IntoIterator { type Item; type IntoIter = Adapter<Self::Item>; fn into_iter(self) -> Adapter<Self::Item>; }
    trait Iterator: IntoIterator {
        type Item;
        fn into_iter(self) -> Self; fn by_ref(self) -> Self; fn collect<B>(self) -> B;
        fn next(self) -> Option<Self::Item>; fn next_back(self) -> Option<Self::Item>; fn nth(self) -> Option<Self::Item>;
        fn last(self) -> Option<Self::Item>; fn min(self) -> Option<Self::Item>; fn max(self) -> Option<Self::Item>;
        fn find(self, f: fn(Self::Item)) -> Option<Self::Item>; fn rfind(self, f: fn(Self::Item)) -> Option<Self::Item>;
        fn min_by_key(self, f: fn(Self::Item)) -> Option<Self::Item>; fn max_by_key(self, f: fn(Self::Item)) -> Option<Self::Item>;
        fn min_by(self, f: fn(Self::Item, Self::Item)) -> Option<Self::Item>; fn max_by(self, f: fn(Self::Item, Self::Item)) -> Option<Self::Item>;
        fn reduce(self, f: fn(Self::Item, Self::Item)) -> Option<Self::Item>; fn find_map<U>(self, f: fn(Self::Item) -> Option<U>) -> Option<U>;
        fn any(self, f: fn(Self::Item)) -> bool; fn all(self, f: fn(Self::Item)) -> bool; fn position(self, f: fn(Self::Item)) -> Option<usize>;
        fn rposition(self, f: fn(Self::Item)) -> Option<usize>; fn for_each(self, f: fn(Self::Item)); fn try_for_each<R>(self, f: fn(Self::Item) -> R) -> R;
        fn fold<B>(self, first: B, f: fn(B, Self::Item) -> B) -> B; fn try_fold<B, R>(self, first: B, f: fn(B, Self::Item) -> R) -> R;
        fn partition(self, f: fn(Self::Item)) -> (Vec<Self::Item>, Vec<Self::Item>);
        fn rev(self) -> Adapter<Self::Item>; fn cloned(self) -> Adapter<Self::Item>; fn copied(self) -> Adapter<Self::Item>;
        fn skip(self) -> Adapter<Self::Item>; fn take(self) -> Adapter<Self::Item>; fn step_by(self) -> Adapter<Self::Item>;
        fn chain(self) -> Adapter<Self::Item>; fn cycle(self) -> Adapter<Self::Item>; fn fuse(self) -> Adapter<Self::Item>;
        fn peekable(self) -> Adapter<Self::Item>; fn enumerate(self) -> Adapter<(usize, Self::Item)>;
        fn filter(self, f: fn(Self::Item)) -> Adapter<Self::Item>; fn inspect(self, f: fn(Self::Item)) -> Adapter<Self::Item>;
        fn skip_while(self, f: fn(Self::Item)) -> Adapter<Self::Item>; fn take_while(self, f: fn(Self::Item)) -> Adapter<Self::Item>;
        fn map<U>(self, f: fn(Self::Item) -> U) -> Adapter<U>; fn filter_map<U>(self, f: fn(Self::Item) -> Option<U>) -> Adapter<U>;
        fn map_while<U>(self, f: fn(Self::Item) -> Option<U>) -> Adapter<U>; fn flat_map<U>(self, f: fn(Self::Item) -> U) -> Adapter<U::Item>;
        fn flatten(self) -> Adapter<Self::Item::Item>; fn zip<U>(self, other: U) -> Adapter<(Self::Item, U::Item)>;
    }
    trait DoubleEndedIterator: Iterator {}
    trait ExactSizeIterator: Iterator {}
    #[derive(Clone)] struct Adapter<T>;
    impl<T> Iterator for Adapter<T> { type Item = T; }
    impl<T> Adapter<T> { fn peek(self) -> Option<T>; fn peek_mut(self) -> Option<T>; fn next_if(self, f: fn(T)) -> Option<T>; }
    type Peekable<I> = Adapter<I::Item>; type Rev<I> = Adapter<I::Item>; type Cloned<I> = Adapter<I::Item>;
    type Fuse<I> = Adapter<I::Item>; type Enumerate<I> = Adapter<(usize, I::Item)>;
    fn once<T>(value: T) -> Adapter<T>; fn repeat<T>(value: T) -> Adapter<T>; fn from_fn<T>(f: fn() -> Option<T>) -> Adapter<T>;
    fn successors<T>(first: Option<T>, f: fn(T)) -> Adapter<T>;
}
mod slice {
    #[derive(Clone)] struct Slice<T>;
    type Iter<T> = Adapter<T>; type IterMut<T> = Adapter<T>;
    impl<T> IntoIterator for Slice<T> { type Item = T; }
    impl<T> Slice<T> {
        fn index(self) -> T; fn get(self) -> Option<T>; fn get_mut(self) -> Option<T>; fn get_unchecked(self) -> T; fn get_unchecked_mut(self) -> T;
        fn first(self) -> Option<T>; fn first_mut(self) -> Option<T>; fn last(self) -> Option<T>; fn last_mut(self) -> Option<T>;
        fn iter(self) -> Adapter<T>; fn iter_mut(self) -> Adapter<T>; fn len(self) -> usize; fn is_empty(self) -> bool;
        fn as_slice(self) -> Self; fn as_mut_slice(self) -> Self; fn as_ref(self) -> Self; fn to_vec(self) -> Vec<T>; fn into_vec(self) -> Vec<T>;
        fn windows(self) -> Adapter<Self>; fn chunks(self) -> Adapter<Self>; fn chunks_mut(self) -> Adapter<Self>; fn chunks_exact(self) -> Adapter<Self>;
        fn split_at(self) -> (Self, Self); fn split_at_mut(self) -> (Self, Self);
        fn split_first(self) -> Option<(T, Self)>; fn split_last(self) -> Option<(T, Self)>;
        fn sort_by(self, f: fn(T, T)); fn sort_unstable_by(self, f: fn(T, T)); fn sort_by_key(self, f: fn(T)); fn sort_unstable_by_key(self, f: fn(T));
        fn binary_search_by(self, f: fn(T)); fn binary_search_by_key<K>(self, key: K, f: fn(T)); fn partition_point(self, f: fn(T)) -> usize;
    }
}
mod vec {
    #[derive(Clone, Default)] struct Vec<T>;
    type IntoIter<T> = Adapter<T>; type Drain<T> = Adapter<T>;
    impl<T> IntoIterator for Vec<T> { type Item = T; }
    impl<T> Vec<T> {
        type Target = [T];
        fn new() -> Self; fn with_capacity() -> Self; fn holding<U>(self, value: U) -> Vec<U>; fn deref(self) -> [T];
        fn push(self, value: T); fn pop(self) -> Option<T>; fn remove(self) -> T; fn swap_remove(self) -> T; fn split_off(self) -> Self;
        fn drain(self) -> Adapter<T>; fn retain(self, f: fn(T)); fn retain_mut(self, f: fn(T)); fn dedup_by_key(self, f: fn(T));
        fn into_boxed_slice(self) -> Box<[T]>;
    }
}
mod string {
    #[derive(Clone, Default)] struct String;
    impl String { type Target = str; fn new() -> Self; fn with_capacity() -> Self; fn from() -> Self; fn as_str(self) -> str; fn as_slice(self) -> str; fn deref(self) -> str; }
    impl str {
        fn to_string(self) -> String; fn to_owned(self) -> String; fn trim(self) -> str; fn len(self) -> usize; fn as_bytes(self) -> [u8];
        fn chars(self) -> Adapter<char>; fn bytes(self) -> Adapter<u8>; fn lines(self) -> Adapter<str>; fn parse<T>(self) -> Result<T, T::Err>;
    }
    impl bool { fn then<T>(self, f: fn() -> T) -> Option<T>; fn then_some<T>(self, value: T) -> Option<T>; }
}
mod collections {
    #[derive(Clone, Default)] struct HashMap<K, V>;
    #[derive(Clone, Default)] struct BTreeMap<K, V>;
    trait Map<K, V>: IntoIterator<Item = (K, V)> {
        fn index(self) -> V; fn get(self) -> Option<V>; fn get_mut(self) -> Option<V>; fn get_key_value(self) -> Option<(K, V)>;
        fn insert(self, key: K, value: V) -> Option<V>; fn remove(self) -> Option<V>; fn entry(self) -> hash_map::Entry<K, V>;
        fn iter(self) -> Adapter<(K, V)>; fn iter_mut(self) -> Adapter<(K, V)>; fn drain(self) -> Adapter<(K, V)>; fn range(self) -> Adapter<(K, V)>;
        fn keys(self) -> Adapter<K>; fn into_keys(self) -> Adapter<K>; fn retain(self, f: fn(K, V));
        fn values(self) -> Adapter<V>; fn values_mut(self) -> Adapter<V>; fn into_values(self) -> Adapter<V>;
    }
    impl<K, V> Map<K, V> for HashMap<K, V> { fn new() -> Self; fn with_capacity() -> Self; fn holding<A, B>(self, key: A, value: B) -> HashMap<A, B>; }
    impl<K, V> Map<K, V> for BTreeMap<K, V> { fn new() -> Self; fn holding<A, B>(self, key: A, value: B) -> BTreeMap<A, B>; }
    mod hash_map {
        type HashMap<K, V> = std::collections::HashMap<K, V>;
        type Iter<K, V> = Adapter<(K, V)>; type Keys<K, V> = Adapter<K>; type Values<K, V> = Adapter<V>;
        enum Entry<K, V> { Occupied(Entry<K, V>), Vacant(Entry<K, V>) }
        impl<K, V> Entry<K, V> {
            fn or_insert(self, value: V) -> V; fn or_insert_with(self, f: fn() -> V) -> V; fn or_default(self) -> V; fn and_modify(self, f: fn(V)) -> Self;
            fn key(self) -> K; fn get(self) -> V; fn get_mut(self) -> V; fn into_mut(self) -> V; fn insert(self, value: V) -> V; fn remove(self) -> V;
        }
    }
    mod btree_map { type BTreeMap<K, V> = std::collections::BTreeMap<K, V>; type Entry<K, V> = hash_map::Entry<K, V>; }

    #[derive(Clone, Default)] struct HashSet<T>;
    #[derive(Clone, Default)] struct BTreeSet<T>;
    #[derive(Clone, Default)] struct VecDeque<T>;
    #[derive(Clone, Default)] struct BinaryHeap<T>;
    trait Collection<T>: IntoIterator<Item = T> {
        fn new() -> Self; fn with_capacity() -> Self; fn index(self) -> T; fn get(self) -> Option<T>; fn get_mut(self) -> Option<T>;
        fn front(self) -> Option<T>; fn front_mut(self) -> Option<T>; fn back(self) -> Option<T>; fn back_mut(self) -> Option<T>; fn peek(self) -> Option<T>;
        fn pop(self) -> Option<T>; fn pop_front(self) -> Option<T>; fn pop_back(self) -> Option<T>; fn retain(self, f: fn(T));
        fn iter(self) -> Adapter<T>; fn iter_mut(self) -> Adapter<T>; fn drain(self) -> Adapter<T>;
        fn difference(self) -> Adapter<T>; fn intersection(self) -> Adapter<T>;
    }
    impl<T> Collection<T> for HashSet<T> { fn holding<U>(self, value: U) -> HashSet<U>; }
    impl<T> Collection<T> for BTreeSet<T> { fn holding<U>(self, value: U) -> BTreeSet<U>; }
    impl<T> Collection<T> for VecDeque<T> { fn holding<U>(self, value: U) -> VecDeque<U>; }
    impl<T> Collection<T> for BinaryHeap<T> { fn holding<U>(self, value: U) -> BinaryHeap<U>; }
}

mod boxed {
    trait Pointer<T>: std::ops::Deref<Target = T> { fn as_ref(self) -> T; fn as_mut(self) -> T; fn clone(self) -> Self; }
    struct Box<T>;
    impl<T> Pointer<T> for Box<T> { fn new(value: T) -> Self; fn pin(value: T) -> std::pin::Pin<Self>; fn leak(own: Self) -> T; fn from_raw(raw: T) -> Self; }
}
mod rc {
    struct Rc<T>; struct Weak<T>;
    impl<T> Pointer<T> for Rc<T> {
        fn new(value: T) -> Self; fn downgrade(own: Self) -> Weak<T>; fn make_mut(own: Self) -> T; fn get_mut(own: Self) -> Option<T>;
        fn try_unwrap(own: Self) -> Result<T, Self>;
    }
    impl<T> Weak<T> { fn upgrade(self) -> Option<Rc<T>>; fn clone(self) -> Self; }
}
mod borrow {
    enum Cow<T> { Borrowed(T), Owned(T) }
    impl<T> Pointer<T> for Cow<T> { fn into_owned(self) -> T; fn to_mut(self) -> T; }
    trait Borrow<T> { fn borrow(self) -> T; }
}
mod pin {
    struct Pin<P>;
    impl<P> Pin<P> {
        fn new(pointer: P) -> Self; fn new_unchecked(pointer: P) -> Self; fn deref(self) -> P;
        fn as_ref(self) -> Self; fn as_mut(self) -> Self; fn get_ref(self) -> P; fn get_mut(self) -> P; fn get_unchecked_mut(self) -> P;
    }
}
mod ptr {
    #[derive(Clone)] struct NonNull<T>;
    impl<T> NonNull<T> { fn new(raw: T) -> Option<Self>; fn as_ref(self) -> T; fn as_mut(self) -> T; fn as_ptr(self) -> T; }
}
mod cell {
    struct Cell<T>; struct RefCell<T>; struct UnsafeCell<T>; struct Ref<T>;
    type RefMut<T> = Ref<T>; type OnceCell<T> = std::sync::OnceLock<T>;
    impl<T> Cell<T> { fn new(value: T) -> Self; fn get(self) -> T; fn take(self) -> T; fn replace(self, value: T) -> T; }
    impl<T> UnsafeCell<T> { fn new(value: T) -> Self; fn get(self) -> T; fn get_mut(self) -> T; }
    impl<T> RefCell<T> {
        fn new(value: T) -> Self; fn borrow(self) -> Ref<T>; fn borrow_mut(self) -> Ref<T>; fn get_mut(self) -> T; fn into_inner(self) -> T;
        fn try_borrow(self) -> Result<Ref<T>>; fn try_borrow_mut(self) -> Result<Ref<T>>; fn replace(self, value: T) -> T;
    }
    impl<T> std::ops::Deref for Ref<T> { type Target = T; }
}
mod sync {
    struct Arc<T>; struct Weak<T>; struct Mutex<T>; struct RwLock<T>; struct MutexGuard<T>; struct OnceLock<T>; struct LazyLock<T>;
    type RwLockReadGuard<T> = MutexGuard<T>; type RwLockWriteGuard<T> = MutexGuard<T>;
    impl<T> Pointer<T> for Arc<T> {
        fn new(value: T) -> Self; fn downgrade(own: Self) -> Weak<T>; fn make_mut(own: Self) -> T; fn get_mut(own: Self) -> Option<T>;
        fn try_unwrap(own: Self) -> Result<T, Self>;
    }
    impl<T> Weak<T> { fn upgrade(self) -> Option<Arc<T>>; fn clone(self) -> Self; }
    impl<T> Mutex<T> {
        fn new(value: T) -> Self; fn lock(self) -> Result<MutexGuard<T>>; fn try_lock(self) -> Result<MutexGuard<T>>;
        fn get_mut(self) -> Result<T>; fn into_inner(self) -> Result<T>;
    }
    impl<T> RwLock<T> { fn new(value: T) -> Self; fn read(self) -> Result<MutexGuard<T>>; fn write(self) -> Result<MutexGuard<T>>; }
    impl<T> OnceLock<T> { fn get(self) -> Option<T>; fn get_or_init(self, f: fn() -> T) -> T; }
    impl<T> std::ops::Deref for MutexGuard<T> { type Target = T; }
    impl<T> std::ops::Deref for LazyLock<T> { type Target = T; }
    mod mpsc {
        struct Receiver<T>;
        impl<T> Receiver<T> { fn recv(self) -> Result<T>; fn try_recv(self) -> Result<T>; fn iter(self) -> Adapter<T>; }
        impl<T> IntoIterator for Receiver<T> { type Item = T; }
    }
}
}

// The crates whose results, locks and collections are used in place of those above.
mod anyhow {
    type Result<T> = std::result::Result<T, anyhow::Error>;
    trait Context {}
    impl<T, E> Context for std::result::Result<T, E> { fn context(self, text: _) -> Result<T>; fn with_context(self, f: _) -> Result<T>; }
    impl<T> Context for Option<T> { fn context(self, text: _) -> Result<T>; fn with_context(self, f: _) -> Result<T>; }
}
mod eyre { type Result<T> = std::result::Result<T, eyre::Report>; }
mod miette { type Result<T> = std::result::Result<T, miette::Report>; }
mod serde_json { type Result<T> = std::result::Result<T, serde_json::Error>; }
mod syn { type Result<T> = std::result::Result<T, syn::Error>; }
mod once_cell {
    mod sync { type Lazy<T> = std::sync::LazyLock<T>; type OnceCell<T> = std::sync::OnceLock<T>; }
    mod unsync { type Lazy<T> = std::sync::LazyLock<T>; type OnceCell<T> = std::sync::OnceLock<T>; }
}
mod parking_lot {
    struct Mutex<T>; struct RwLock<T>;
    type MutexGuard<T> = std::sync::MutexGuard<T>;
    impl<T> Mutex<T> { fn new(value: T) -> Self; fn lock(self) -> MutexGuard<T>; }
    impl<T> RwLock<T> { fn new(value: T) -> Self; fn read(self) -> MutexGuard<T>; fn write(self) -> MutexGuard<T>; }
}
mod tokio {
    mod sync {
        struct Mutex<T>; struct RwLock<T>;
        type Guarded<T> = std::future::Future<Output = std::sync::MutexGuard<T>>;
        impl<T> Mutex<T> { fn new(value: T) -> Self; fn lock(self) -> Guarded<T>; }
        impl<T> RwLock<T> { fn new(value: T) -> Self; fn read(self) -> Guarded<T>; fn write(self) -> Guarded<T>; }
    }
}
mod indexmap { type IndexMap<K, V> = std::collections::HashMap<K, V>; type IndexSet<T> = std::collections::HashSet<T>; }
mod hashbrown { type HashMap<K, V> = std::collections::HashMap<K, V>; type HashSet<T> = std::collections::HashSet<T>; }
mod rustc_hash { type FxHashMap<K, V> = std::collections::HashMap<K, V>; type FxHashSet<T> = std::collections::HashSet<T>; }
mod smallvec { type SmallVec<A> = Vec<A::Item>; }
