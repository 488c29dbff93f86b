# The stress-ng stressors from which `make train` learns the kernel's hot calls. No report holds
# a figure of theirs, so the inlining is never judged on what it was trained on.
processes: [fork, vfork, exec, pthread, switch, yield, futex, get]
signals: [signal, sigsegv, sigrt, kill]
memory: [brk, fault, mmap, mprotect, mmapfork]
files: [open, dup, fstat, dentry, dir, rename, getdent, hdd, seek, sendfile, "null", zero]
pipes: [pipe, fifo, poll, eventfd]
sockets: [sock, sockpair, udp, epoll]
