// SPDX-License-Identifier: GPL-2.0
/*
 * Executables that ran kernel code in user mode. A user can make any program do
 * that, with ptrace() or LD_PRELOAD, so an entry binds only the user who ran it.
 */
#include <linux/cred.h>
#include <linux/file.h>
#include <linux/hashtable.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/string_helpers.h>
#include <linux/uaccess.h>

#include "scan.h"

#define MAX_PER_USER	64
#define MAX_ENTRIES	4096

struct entry {
	struct hlist_node node;
	kuid_t user;
	/* A reference to the inode would keep its file system from being unmounted. */
	dev_t device;
	unsigned long inode;
	u32 generation;
	char *path;
};

static DEFINE_MUTEX(lock);
/* By user, newest first. */
static DEFINE_HASHTABLE(entries, 8);
static unsigned int entry_count;

#define for_each_of_bucket(entry) \
	hash_for_each_possible(entries, entry, node, __kuid_val(current_uid()))

static bool is_listed(const struct inode *inode)
{
	struct entry *entry;

	for_each_of_bucket(entry)
		if (uid_eq(entry->user, current_uid()) && entry->device == inode->i_sb->s_dev &&
		    entry->inode == inode->i_ino && entry->generation == inode->i_generation)
			return true;
	return false;
}

static void remove(struct entry *entry)
{
	hash_del(&entry->node);
	WRITE_ONCE(entry_count, entry_count - 1);
	kfree(entry->path);
	kfree(entry);
}

/* Only a user's own entries make way, so that no one can clear another's. */
static bool make_room(void)
{
	struct entry *entry, *oldest = NULL;
	unsigned int own = 0;

	for_each_of_bucket(entry) {
		if (uid_eq(entry->user, current_uid())) {
			oldest = entry;
			own++;
		}
	}
	if (oldest && (own >= MAX_PER_USER || entry_count >= MAX_ENTRIES))
		remove(oldest);
	return entry_count < MAX_ENTRIES;
}

static bool add(struct file *file)
{
	struct inode *inode = file_inode(file);
	struct entry *entry;

	guard(mutex)(&lock);
	if (is_listed(inode))
		return true;
	entry = make_room() ? kmalloc(sizeof(*entry), GFP_KERNEL) : NULL;
	if (!entry)
		return false;

	*entry = (struct entry){
		.user = current_uid(),
		.device = inode->i_sb->s_dev,
		.inode = inode->i_ino,
		.generation = inode->i_generation,
		.path = kstrdup_quotable_file(file, GFP_KERNEL),
	};
	hash_add(entries, &entry->node, __kuid_val(entry->user));
	WRITE_ONCE(entry_count, entry_count + 1);
	return true;
}

void pkk_blacklist_current(void)
{
	struct file *file = get_mm_exe_file(current->mm);

	if (!file)
		return;
	if (!add(file))
		pkk_log("was not blacklisted: the list is full");
	fput(file);
}

bool pkk_is_blacklisted(struct file *file)
{
	if (likely(!READ_ONCE(entry_count)))
		return false;

	guard(mutex)(&lock);
	if (!is_listed(file_inode(file)))
		return false;
	pkk_log("may not run %pD: it is in /proc/pkk/blacklist", file);
	return true;
}

static int show(struct seq_file *out, void *unused)
{
	struct entry *entry;
	int bucket;

	guard(mutex)(&lock);
	hash_for_each(entries, bucket, entry, node)
		seq_printf(out, "%u %u:%u %lu %s\n", from_kuid_munged(&init_user_ns, entry->user),
			   MAJOR(entry->device), MINOR(entry->device), entry->inode,
			   entry->path ?: "?");
	return 0;
}

static int open(struct inode *inode, struct file *file)
{
	return capable(CAP_SYS_ADMIN) ? single_open(file, show, NULL) : -EPERM;
}

static ssize_t write(struct file *file, const char __user *text, size_t size, loff_t *position)
{
	char word[sizeof("clear\n")] = "";
	struct hlist_node *next;
	struct entry *entry;
	int bucket;

	if (size >= sizeof(word))
		return -EINVAL;
	if (copy_from_user(word, text, size))
		return -EFAULT;
	if (!sysfs_streq(word, "clear"))
		return -EINVAL;

	guard(mutex)(&lock);
	hash_for_each_safe(entries, bucket, next, entry, node)
		remove(entry);
	return size;
}

const struct proc_ops pkk_blacklist_ops = {
	.proc_open	= open,
	.proc_read	= seq_read,
	.proc_write	= write,
	.proc_lseek	= seq_lseek,
	.proc_release	= single_release,
};
