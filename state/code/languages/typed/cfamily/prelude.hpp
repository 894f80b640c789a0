// What the standard library's commonest types hold and return. Only types matter here.
namespace std {

template <class T> struct iterator { T& operator*(); T* operator->(); };
template <class T> struct reverse_iterator { T& operator*(); T* operator->(); };
template <class A, class B> struct pair { A first; B second; };

template <class T> struct unique_ptr { T& operator*(); T* operator->(); T* get(); T* release(); };
template <class T> struct auto_ptr : unique_ptr<T> {};
template <class T> struct shared_ptr { T& operator*(); T* operator->(); T* get(); };
template <class T> struct weak_ptr { shared_ptr<T> lock(); };
template <class T> struct optional { T& operator*(); T* operator->(); T& value(); T value_or(...); };
template <class T> struct expected : optional<T> {};
template <class T> struct future { T get(); };
template <class T> struct reference_wrapper { T& get(); };
template <class T> struct atomic { T* operator->(); T load(...); T exchange(...); };
template <class F> struct function : F {};

template <class T> struct range {
  typedef std::iterator<T> iterator, const_iterator;
  typedef std::reverse_iterator<T> reverse_iterator, const_reverse_iterator;
  typedef T value_type;
  iterator begin(), end(), cbegin(), cend(), find(...), lower_bound(...), upper_bound(...), erase(...);
  reverse_iterator rbegin(), rend();
  size_t size();
  bool empty();
};
template <class T> struct sequence : range<T> { T &operator[](...), &at(...), &front(), &back(), &top(), &emplace_back(...), *data(); };
template <class T> struct vector : sequence<T> {};
template <class T> struct deque : sequence<T> {};
template <class T> struct list : sequence<T> {};
template <class T> struct array : sequence<T> {};
template <class T> struct span : sequence<T> {};
template <class T> struct stack : sequence<T> {};
template <class T> struct queue : sequence<T> {};
template <class T> struct priority_queue : sequence<T> {};
template <class T> struct initializer_list : range<T> {};

template <class T> struct keyed : range<T> { pair<std::iterator<T>, bool> insert(...), emplace(...); };
template <class T> struct set : keyed<T> {};
template <class T> struct unordered_set : keyed<T> {};
template <class T> struct multiset : range<T> {};
template <class K, class V> struct map : keyed<pair<K, V>> { V &operator[](...), &at(...); };
template <class K, class V> struct unordered_map : map<K, V> {};
template <class K, class V> struct multimap : range<pair<K, V>> {};

struct string { char *c_str(), *data(), &operator[](...); size_t size(), length(); string substr(...); };
struct string_view { char *data(), &operator[](...); size_t size(), length(); string_view substr(...); };
struct stringstream { string str(); };
struct ostringstream { string str(); };
string to_string(...);

template <class T> unique_ptr<T> make_unique(...);
template <class T> shared_ptr<T> make_shared(...);
template <class T> shared_ptr<T> static_pointer_cast(...);
template <class T> shared_ptr<T> dynamic_pointer_cast(...);
template <class A, class B> pair<A, B> make_pair(A, B);
template <class T> T get(...);
template <class T> T *get_if(...);
template <class T> T any_cast(...);
template <class T> T move(T);
template <class T> T forward(T);
template <class T> T min(T, T);
template <class T> T max(T, T);
template <class I> I find(I, I, ...);
template <class I> I find_if(I, I, ...);
template <class I> I lower_bound(I, I, ...);
template <class I> I upper_bound(I, I, ...);

}
