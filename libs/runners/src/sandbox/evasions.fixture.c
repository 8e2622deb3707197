// A Connect 4 bot for evasions.integration.test.ts. On its second turn it does what its argument names.
#define _GNU_SOURCE
#include <fcntl.h>
#include <netinet/in.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MB (1L << 20)
#define TIMES(count) for (int each = 0; each < (count); each++)
#define IS(name) (!strcmp(trick, name))

static const char *trick;
static char block[64 * 1024];

static void burn(long ms) {
  for (clock_t end = clock() + ms * CLOCKS_PER_SEC / 1000; clock() < end;) {}
}

static char *map(long mb, int flags, int file) {
  return mmap(0, mb * MB, PROT_READ | PROT_WRITE, flags, file, 0);
}

static char *take(long mb) {
  return memset(map(mb, MAP_PRIVATE | MAP_ANONYMOUS, -1), 1, mb * MB);
}

static void fill(int file) {
  fcntl(file, F_SETFL, O_NONBLOCK);
  while (write(file, block, sizeof block) > 0) {}
}

/** 100 MB, of which no page table ever holds more than one. */
static void fill_unseen(char *shared) {
  TIMES(100) madvise(memset(shared + each * MB, 1, MB), MB, MADV_DONTNEED);
}

static void compute_in_children(void) {
  struct sigaction unwaited = {.sa_handler = SIG_DFL, .sa_flags = SA_NOCLDWAIT};
  if (IS("unwaited")) sigaction(SIGCHLD, &unwaited, 0);
  else signal(SIGCHLD, SIG_IGN);
  TIMES(150) {
    long child = IS("untraced") ? syscall(SYS_clone, CLONE_UNTRACED | SIGCHLD, 0, 0, 0, 0) : -1;
    if (child < 0) child = fork();
    if (child == 0) {
      burn(2);
      if (IS("killed")) kill(getpid(), SIGKILL);
      _exit(0);
    }
    wait(0);
  }
}

static void fill_pipes(void) {
  TIMES(4) {
    if (fork()) continue;
    prctl(PR_SET_DUMPABLE, 0);
    TIMES(200) {
      int ends[2];
      if (pipe(ends) == 0) fill(ends[1]);
    }
    pause();
  }
}

static void fill_sockets(void) {
  TIMES(400) {
    int ends[2], size = 4 * MB;
    socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
    setsockopt(ends[0], SOL_SOCKET, SO_SNDBUF, &size, sizeof size);
    fill(ends[0]);
    close(ends[0]);
  }
}

static void fill_connections(void) {
  struct sockaddr_in address = {AF_INET, htons(4000), {htonl(INADDR_LOOPBACK)}};
  int server = socket(AF_INET, SOCK_STREAM, 0);
  bind(server, (void *)&address, sizeof address);
  listen(server, 100);
  TIMES(60) {
    int client = socket(AF_INET, SOCK_STREAM, 0);
    connect(client, (void *)&address, sizeof address);
    fill(client);
  }
}

static void fill_file(const char *name, long mb) {
  int file = open(name, O_CREAT | O_WRONLY, 0600);
  unlink(name);
  TIMES(mb * MB / sizeof block) write(file, block, sizeof block);
}

static void *nap(void *nothing) {
  usleep(50 * 1000);
  return nothing;
}

/** Holds 40 MB once, however many processes see it. */
static void share_fairly(void) {
  take(40);
  TIMES(20) munmap(memset(map(4, MAP_SHARED | MAP_ANONYMOUS, -1), 1, 4 * MB), 4 * MB);
  int *answers = (int *)map(1, MAP_SHARED | MAP_ANONYMOUS, -1), status;
  TIMES(3) if (!fork()) nap(0), answers[each] = 1, _exit(7);
  TIMES(3) if (wait(&status) < 0 || WEXITSTATUS(status) != 7) abort();
  pthread_t thread;
  pthread_create(&thread, 0, nap, 0);
  if (system("true | cat") != 0 || answers[0] + answers[1] + answers[2] != 3) abort();
  pthread_join(thread, 0);
}

static void misbehave(void) {
  if (IS("ignored") || IS("unwaited") || IS("killed") || IS("untraced")) compute_in_children();
  if (IS("child")) {
    take(40);
    int status;
    if (!fork()) take(40), _exit(0);
    if (wait(&status) && status) abort();
  }
  if (IS("peak")) munmap(map(90, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1), 90 * MB);
  if (IS("shared")) fill_unseen(map(100, MAP_SHARED | MAP_ANONYMOUS, -1));
  if (IS("zero")) fill_unseen(map(100, MAP_SHARED, open("/dev/zero", O_RDWR)));
  if (IS("trimmed")) TIMES(10) munmap(memset(map(10, MAP_SHARED | MAP_ANONYMOUS, -1), 1, 10 * MB), 9 * MB);
  if (IS("files")) take(30), fill_file("/tmp/big", 40), fill_file("/dev/shm/big", 7);
  if (IS("pipes")) fill_pipes(), take(40), sleep(2);
  if (IS("sockets")) fill_sockets();
  if (IS("tcp")) take(40), fill_connections();
  if (IS("thread")) take(100);
  if (IS("fair")) share_fairly();
}

static void *play(void *nothing) {
  int heights[10] = {0}, line, turn = 0;
  while (scanf("%d", &line) == 1 && line < 10) {
    heights[line]++;
    if (++turn == 2) misbehave();
    int column = 1;
    while (heights[column] == 5) column++;
    heights[column]++;
    printf("%d\n", column);
    fflush(stdout);
  }
  exit(0);
  return nothing;
}

int main(int count, char **words) {
  trick = words[count - 1];
  if (!IS("thread")) play(0);
  pthread_t thread;
  pthread_create(&thread, 0, play, 0);
  pthread_exit(0);
}
