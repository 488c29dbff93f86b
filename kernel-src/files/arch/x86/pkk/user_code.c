// SPDX-License-Identifier: GPL-2.0
/*
 * Every user page is mapped without the right to run. It gets that right here,
 * at its first fetch, once nothing can write to it and every WRPKRU and XRSTOR
 * in it is watched.
 *
 * The functions below return 0 when the fetch should be tried again, whether or
 * not the page may now run.
 */
#include <linux/hugetlb.h>
#include <linux/pagemap.h>
#include <linux/pagewalk.h>
#include <linux/sched/signal.h>
#include <linux/swap.h>
#include <asm/trap_pf.h>
#include <asm/trapnr.h>

#include "scan.h"

/* Direct I/O pins a page for a moment only, and most other references are readers'. */
#define PIN_PATIENCE		HZ
#define REFERENCE_PATIENCE	(30 * HZ)
#define TRIES_TO_COPY		3

struct fetch {
	struct pt_regs *regs;
	struct vm_area_struct *vma;
	unsigned long page;
	unsigned int tries;
	unsigned long patience;
};

/* A flush that MADV_DONTNEED or userfaultfd still owes must come first. */
static void flush_if_pending(const struct fetch *fetch)
{
	if (mm_tlb_flush_pending(current->mm))
		flush_tlb_page(fetch->vma, fetch->page);
}

static void allow_running(const struct fetch *fetch, pte_t *ptep)
{
	flush_if_pending(fetch);
	if (IS_ENABLED(CONFIG_PKK_PAGE_TABLES))
		pkk_test_and_clear_entry_bit(_PAGE_BIT_NX, (unsigned long *)ptep);
	else
		clear_bit(_PAGE_BIT_NX, (unsigned long *)ptep);
}

/* Returns with the page table lock held, unless there is no such page. */
static struct folio *lock_entry(const struct fetch *fetch, struct folio_walk *entry)
{
	struct folio *folio = folio_walk_start(entry, fetch->vma, fetch->page, FW_ZEROPAGE);

	if (folio && entry->level != FW_LEVEL_PTE) {
		folio_walk_end(entry, fetch->vma);
		return NULL;
	}
	return folio;
}

/* Returns -EAGAIN, with the page's sites in @watched, if they are others. */
static int try_anonymous(const struct fetch *fetch, struct pkk_sites *watched)
{
	struct folio_walk entry;
	struct folio *folio = lock_entry(fetch, &entry);
	struct pkk_sites found;
	int err = 0;

	if (!folio)
		return 0;
	if (!folio_test_anon(folio) || pte_exec(entry.pte))
		goto out;

	if (pte_write(entry.pte)) {
		ptep_set_wrprotect(current->mm, fetch->page, entry.ptep);
		flush_tlb_page(fetch->vma, fetch->page);
	} else {
		flush_if_pending(fetch);
	}
	if (pkk_is_pinned(folio, 0)) {
		err = -EBUSY;
		goto out;
	}

	pkk_scan_page(entry.page, &found);
	if (found.count && memcmp(&found, watched, sizeof(found))) {
		*watched = found;
		err = -EAGAIN;
	} else {
		allow_running(fetch, entry.ptep);
	}
out:
	folio_walk_end(&entry, fetch->vma);
	return err;
}

static int allow_anonymous(const struct fetch *fetch)
{
	struct pkk_sites sites = { };
	int err = try_anonymous(fetch, &sites);

	if (err != -EAGAIN)
		return err;

	/* This sleeps, and the page can change meanwhile: hence the second scan. */
	err = pkk_watch_page(fetch->page, &sites, fetch->regs->ip);
	if (err)
		return err;
	err = try_anonymous(fetch, &sites);
	pkk_unlock_watchlist();
	return err == -EAGAIN ? 0 : err;
}

static void allow_if_still_mapped(const struct fetch *fetch, struct page *page)
{
	struct folio_walk entry;

	if (!lock_entry(fetch, &entry))
		return;
	if (entry.page == page && !pte_write(entry.pte))
		allow_running(fetch, entry.ptep);
	folio_walk_end(&entry, fetch->vma);
}

static int allow_sealed(const struct fetch *fetch, struct page *page)
{
	struct pkk_sites sites = { };
	int err;

	if (!test_bit(PG_pkk_clean, &page_folio(page)->flags))
		pkk_get_sealed_sites(page, &sites);
	if (!sites.count) {
		allow_if_still_mapped(fetch, page);
		return 0;
	}

	err = pkk_watch_page(fetch->page, &sites, fetch->regs->ip);
	if (err)
		return err;
	allow_if_still_mapped(fetch, page);
	pkk_unlock_watchlist();
	return 0;
}

/* What a file server or a driver can change unseen runs from a private copy, or not at all. */
static int copy_page_to_run(const struct fetch *fetch)
{
	vm_fault_t fault;

	if (!is_cow_mapping(fetch->vma->vm_flags))
		return -EACCES;
	fault = handle_mm_fault(fetch->vma, fetch->page,
				FAULT_FLAG_WRITE | FAULT_FLAG_INSTRUCTION, NULL);
	if (fault & VM_FAULT_OOM)
		return -ENOMEM;
	return fault & VM_FAULT_ERROR ? -EACCES : 0;
}

static bool is_still_mapped(const struct fetch *fetch, struct folio *folio)
{
	struct folio_walk entry;
	struct folio *mapped = folio_walk_start(&entry, fetch->vma, fetch->page, 0);

	if (mapped)
		folio_walk_end(&entry, fetch->vma);
	return mapped == folio;
}

/* Takes over the caller's reference. */
static int allow_shared(const struct fetch *fetch, struct page *page)
{
	struct folio *folio = page_folio(page);
	int err = 0;

	if (!folio_lock_killable(folio)) {
		if (!pkk_is_sealed(folio))
			err = pkk_can_seal(folio) ? pkk_seal(folio) : -EACCES;
		if (!err)
			err = allow_sealed(fetch, page);
		folio_unlock(folio);
	}
	/* Truncation also leaves a folio that cannot be sealed. */
	if (err == -EACCES)
		err = is_still_mapped(fetch, folio) ? copy_page_to_run(fetch) : 0;
	folio_put(folio);
	return err;
}

/* Returns -EINPROGRESS if the instruction cannot run, because it writes to this page. */
static int allow(struct fetch *fetch)
{
	struct vm_area_struct *vma = fetch->vma;
	struct folio_walk entry;
	struct folio *folio;
	bool exclusive;
	int err;

	if (is_vm_hugetlb_page(vma))
		return -EACCES;
	folio = folio_walk_start(&entry, vma, fetch->page, FW_ZEROPAGE);
	if (!folio) {
		bool special = (vma->vm_flags & (VM_PFNMAP | VM_MIXEDMAP)) || vma_is_dax(vma);

		return special ? copy_page_to_run(fetch) : 0;
	}
	if (entry.level != FW_LEVEL_PTE) {
		folio_walk_end(&entry, vma);
		if (!vma_is_anonymous(vma))
			return copy_page_to_run(fetch);
		split_huge_pmd(vma, entry.pmdp, fetch->page);
		return 0;
	}

	fetch->patience = folio_maybe_dma_pinned(folio) ? PIN_PATIENCE : REFERENCE_PATIENCE;
	exclusive = folio_test_anon(folio) && PageAnonExclusive(entry.page);
	if (is_zero_folio(folio)) {
		allow_running(fetch, entry.ptep);
		folio_walk_end(&entry, vma);
		err = 0;
	} else if (pkk_stores_to_own_page(fetch->regs, folio)) {
		folio_walk_end(&entry, vma);
		err = -EINPROGRESS;
	} else if (folio_test_anon(folio)) {
		folio_walk_end(&entry, vma);
		err = allow_anonymous(fetch);
	} else {
		folio_get(folio);
		folio_walk_end(&entry, vma);
		err = allow_shared(fetch, entry.page);
	}

	/* Or anyone who can read a program could stop it, by splicing its pages into a pipe. */
	if (err == -EBUSY && fetch->tries >= TRIES_TO_COPY && !exclusive &&
	    is_cow_mapping(vma->vm_flags))
		return copy_page_to_run(fetch);
	return err;
}

static void refuse(unsigned long address, const char *reason)
{
	pkk_log("may not run the page at %#lx: %s", address & PAGE_MASK, reason);
	current->thread.trap_nr = X86_TRAP_PF;
	current->thread.error_code = X86_PF_USER | X86_PF_INSTR | X86_PF_PROT;
	current->thread.cr2 = address;
	force_sig_fault(SIGSEGV, SEGV_ACCERR, (void __user *)address);
}

/* A fetch from a present page. Returns false if its mapping does not allow one. */
bool pkk_handle_fetch(struct pt_regs *regs, unsigned long address)
{
	struct fetch fetch = { .regs = regs, .page = address & PAGE_MASK };
	unsigned long start = jiffies;
	struct mm_struct *mm = current->mm;
	int err;

	for (;;) {
		if (mmap_read_lock_killable(mm))
			return true;
		fetch.vma = vma_lookup(mm, address);
		err = fetch.vma && (fetch.vma->vm_flags & VM_EXEC) ? allow(&fetch) : -EFAULT;
		mmap_read_unlock(mm);

		if (err != -EBUSY ||
		    (fetch.tries > TRIES_TO_COPY && time_after(jiffies, start + fetch.patience)))
			break;
		/* A new page waits for the LRU in a batch of the CPU that made it. */
		if (fetch.tries++)
			schedule_timeout_killable(1);
		else
			lru_add_drain_all();
	}

	if (err == -EINPROGRESS && pkk_finish_store(regs))
		refuse(address, "an instruction other than MOV writes to its own page");
	else if (err == -EBUSY)
		refuse(address, "it is pinned");
	else if (err == -EACCES)
		refuse(address, "it could change after a scan");
	else if (err == -ENOMEM)
		pagefault_out_of_memory();
	return err != -EFAULT;
}
