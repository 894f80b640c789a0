// The part of macOS's C library that Go's runtime, tree-sitter and the grammars use, declared
// here so that a build needs nothing of Apple's SDK. It stands for every system header.
//
// The sizes and numbers are macOS's ABI, the same on both processors. A function that is missing
// here fails the build. Keep each declaration on one line: the sysroot script reads the names.
#pragma once

#include <limits.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#define TARGET_OS_IPHONE 0
#define LITTLE_ENDIAN __ORDER_LITTLE_ENDIAN__
#define BIG_ENDIAN __ORDER_BIG_ENDIAN__
#define BYTE_ORDER __BYTE_ORDER__
#define PRId32 "d"
#define PRIu32 "u"

#define EAGAIN 35
#define errno (*__error())
extern int *__error(void);

#define static_assert _Static_assert
#define assert(holds) ((holds) ? (void)0 : __assert_rtn(__func__, __FILE__, __LINE__, #holds))
extern _Noreturn void __assert_rtn(const char *, const char *, int, const char *);
extern _Noreturn void abort(void);
extern _Noreturn void exit(int);
extern int setenv(const char *, const char *, int);
extern int unsetenv(const char *);

extern void *malloc(size_t);
extern void *calloc(size_t, size_t);
extern void *realloc(void *, size_t);
extern void free(void *);

#define PROT_READ 1
#define PROT_WRITE 2
#define MAP_PRIVATE 2
#define MAP_ANON 0x1000
#define MAP_FAILED ((void *)-1)
extern void *mmap(void *, size_t, int, int, int, int64_t);
extern int munmap(void *, size_t);

extern void *memchr(const void *, int, size_t);
extern int memcmp(const void *, const void *, size_t);
extern void *memcpy(void *, const void *, size_t);
extern void *memmove(void *, const void *, size_t);
extern void *memset(void *, int, size_t);
extern char *strchr(const char *, int);
extern int strcmp(const char *, const char *);
extern char *strerror(int);
extern size_t strlen(const char *);
extern int strncmp(const char *, const char *, size_t);
extern char *strncpy(char *, const char *, size_t);

typedef __WINT_TYPE__ wint_t;
extern int isdigit(int);
extern int isprint(int);
extern int iswalnum(wint_t);
extern int iswalpha(wint_t);
extern int iswdigit(wint_t);
extern int iswlower(wint_t);
extern int iswspace(wint_t);
extern int iswupper(wint_t);
extern int iswxdigit(wint_t);

typedef struct FILE FILE;
#define stderr __stderrp
extern FILE *__stderrp;
extern int dup(int);
extern int fclose(FILE *);
extern FILE *fdopen(int, const char *);
extern int fprintf(FILE *, const char *, ...);
extern int fputc(int, FILE *);
extern int fputs(const char *, FILE *);
extern size_t fwrite(const void *, size_t, size_t, FILE *);
extern int snprintf(char *, size_t, const char *, ...);
extern int vsnprintf(char *, size_t, const char *, va_list);

typedef long time_t;
typedef unsigned clockid_t;
struct timespec { time_t tv_sec; long tv_nsec; };
#define CLOCK_MONOTONIC 6
#define CLOCK_THREAD_CPUTIME_ID 16
extern int clock_gettime(clockid_t, struct timespec *);
extern int nanosleep(const struct timespec *, struct timespec *);

typedef uint32_t sigset_t;
#define SIG_SETMASK 3
extern int sigfillset(sigset_t *);
extern int pthread_sigmask(int, const sigset_t *, sigset_t *);

// The first word of each tells the library what the object is, and that it is not yet set up.
typedef struct { long signature; char opaque[56]; } pthread_attr_t;
typedef struct { long signature; char opaque[56]; } pthread_mutex_t;
typedef struct { long signature; char opaque[40]; } pthread_cond_t;
typedef struct { long signature; char opaque[8]; } pthread_once_t;
#define PTHREAD_MUTEX_INITIALIZER {0x32AAABA7, {0}}
#define PTHREAD_COND_INITIALIZER {0x3CB0B1BB, {0}}
#define PTHREAD_ONCE_INIT {0x30B1BCBA, {0}}
#define PTHREAD_CREATE_DETACHED 2
typedef struct pthread *pthread_t;
typedef unsigned long pthread_key_t;
extern int pthread_attr_init(pthread_attr_t *);
extern int pthread_attr_setdetachstate(pthread_attr_t *, int);
extern int pthread_attr_setstacksize(pthread_attr_t *, size_t);
extern int pthread_cond_broadcast(pthread_cond_t *);
extern int pthread_cond_wait(pthread_cond_t *, pthread_mutex_t *);
extern int pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
extern void *pthread_get_stackaddr_np(pthread_t);
extern size_t pthread_get_stacksize_np(pthread_t);
extern int pthread_key_create(pthread_key_t *, void (*)(void *));
extern int pthread_mutex_lock(pthread_mutex_t *);
extern int pthread_mutex_unlock(pthread_mutex_t *);
extern int pthread_once(pthread_once_t *, void (*)(void));
extern pthread_t pthread_self(void);
extern int pthread_setspecific(pthread_key_t, const void *);

// No source names these. The compiler and the linker do.
extern void bzero(void *, size_t);
extern void __bzero(void *, size_t);
extern void memset_pattern16(void *, const void *, size_t);
extern _Noreturn void __stack_chk_fail(void);
extern long __stack_chk_guard;
extern void _tlv_bootstrap(void);
