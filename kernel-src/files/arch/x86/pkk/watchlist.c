// SPDX-License-Identifier: GPL-2.0
/*
 * The pages of an address space that may run although they can write PKRU. A
 * page loses that right before it leaves the list, and all threads have taken
 * up a new list before the page that joined it gets the right.
 */
#include <linux/mutex.h>
#include <linux/pagewalk.h>
#include <linux/seqlock.h>
#include <linux/slab.h>
#include <linux/smp.h>

#include "scan.h"

struct watched_page {
	unsigned long address;
	struct pkk_sites sites;
};

struct pkk_watchlist {
	/* Held by writers, until their page has its right to run. */
	struct mutex mutex;
	/* For readers, which run with interrupts off at most task switches. */
	seqcount_t sequence;
	struct pkk_watchpoints watchpoints;
	unsigned int count;
	/* Oldest first. */
	struct watched_page pages[PKK_MAX_SITES];
};

static atomic64_t last_version;

static struct pkk_watchlist *get_watchlist(struct mm_struct *mm)
{
	struct pkk_watchlist *list = READ_ONCE(mm->context.pkk_watchlist);

	if (list)
		return list;
	/* The caller may hold a folio's lock. */
	list = kzalloc(sizeof(*list), GFP_NOFS | __GFP_ACCOUNT);
	if (!list)
		return NULL;
	mutex_init(&list->mutex);
	seqcount_init(&list->sequence);
	if (cmpxchg(&mm->context.pkk_watchlist, NULL, list))
		kfree(list);
	return mm->context.pkk_watchlist;
}

static unsigned int count_sites(const struct pkk_watchlist *list)
{
	unsigned int i, total = 0;

	for (i = 0; i < list->count; i++)
		total += list->pages[i].sites.count;
	return total;
}

static struct watched_page *find(struct pkk_watchlist *list, unsigned long page)
{
	unsigned int i;

	for (i = 0; i < list->count; i++)
		if (list->pages[i].address == page)
			return &list->pages[i];
	return NULL;
}

static void evict(struct mm_struct *mm, struct watched_page *page)
{
	struct pkk_watchlist *list = mm->context.pkk_watchlist;
	/* Code that is unmapped or moved has left the list by then. */
	struct vm_area_struct *vma = vma_lookup(mm, page->address);
	struct folio_walk entry;

	if (vma) {
		if (folio_walk_start(&entry, vma, page->address, 0)) {
			if (entry.level == FW_LEVEL_PTE)
				pkk_forbid_running(entry.ptep);
			folio_walk_end(&entry, vma);
		}
		/* Even without an entry: MADV_DONTNEED may still owe its flush. */
		flush_tlb_page(vma, page->address);
	}

	list->count--;
	memmove(page, page + 1, (list->pages + list->count - page) * sizeof(*page));
}

static void publish(struct mm_struct *mm)
{
	struct pkk_watchlist *list = mm->context.pkk_watchlist;
	struct pkk_watchpoints flat = { .count = count_sites(list) };
	unsigned long *address = flat.addresses;
	unsigned int i, j;

	if (flat.count)
		flat.version = atomic64_inc_return(&last_version);
	for (i = 0; flat.count <= PKK_MAX_SITES && i < list->count; i++)
		for (j = 0; j < list->pages[i].sites.count; j++)
			*address++ = list->pages[i].address + list->pages[i].sites.after[j];

	guard(irq)();
	write_seqcount_begin(&list->sequence);
	list->watchpoints = flat;
	write_seqcount_end(&list->sequence);
	WRITE_ONCE(mm->context.pkk_watch_version, flat.version);
}

static void rearm(void *mm)
{
	if (current->mm == mm)
		set_thread_flag(TIF_PKK_WATCH);
}

static void append(struct mm_struct *mm, unsigned long page, const struct pkk_sites *sites)
{
	struct pkk_watchlist *list = mm->context.pkk_watchlist;

	list->pages[list->count++] = (struct watched_page){ page, *sites };
	publish(mm);

	/* A CPU that joins mm_cpumask() later finds the version in pkk_switch_watchpoints(). */
	smp_mb();
	if (atomic_read(&mm->mm_users) > 1)
		on_each_cpu_mask(mm_cpumask(mm), rearm, mm, true);
	rearm(mm);
}

/*
 * Needs the mmap lock, and returns with the list locked unless it fails. The
 * page of @ip stays, since the instruction there may straddle both.
 */
int pkk_watch_page(unsigned long page, const struct pkk_sites *sites, unsigned long ip)
{
	struct mm_struct *mm = current->mm;
	struct pkk_watchlist *list = get_watchlist(mm);
	struct watched_page *old;

	if (!list)
		return -ENOMEM;
	mutex_lock(&list->mutex);

	old = find(list, page);
	if (old && !memcmp(&old->sites, sites, sizeof(*sites)))
		return 0;
	if (old)
		evict(mm, old);

	old = list->pages;
	while (old < list->pages + list->count && count_sites(list) + sites->count > PKK_MAX_SITES) {
		if (old->address == (ip & PAGE_MASK))
			old++;
		else
			evict(mm, old);
	}
	append(mm, page, sites);
	return 0;
}

void pkk_unlock_watchlist(void)
{
	mutex_unlock(&current->mm->context.pkk_watchlist->mutex);
}

/* Needs the mmap lock. Watchpoints that stay armed do no harm. */
void pkk_unwatch_all(struct mm_struct *mm)
{
	struct pkk_watchlist *list = READ_ONCE(mm->context.pkk_watchlist);

	if (!list)
		return;

	guard(mutex)(&list->mutex);
	while (list->count)
		evict(mm, list->pages);
	publish(mm);
}

void pkk_read_watchlist(struct pkk_watchpoints *watchpoints)
{
	struct pkk_watchlist *list = READ_ONCE(current->mm->context.pkk_watchlist);
	unsigned int sequence;

	if (!list) {
		*watchpoints = (struct pkk_watchpoints){ };
		return;
	}
	do {
		sequence = read_seqcount_begin(&list->sequence);
		*watchpoints = list->watchpoints;
	} while (read_seqcount_retry(&list->sequence, sequence));
}

bool pkk_is_watched(unsigned long address)
{
	struct pkk_watchlist *list = READ_ONCE(current->mm->context.pkk_watchlist);

	/* The answer is only a hint, so the list may be changing. */
	return list && data_race(find(list, address & PAGE_MASK));
}
