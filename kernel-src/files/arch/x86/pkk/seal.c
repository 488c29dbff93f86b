// SPDX-License-Identifier: GPL-2.0
/*
 * No page is writable and executable at the same moment.
 *
 * An anonymous page is writable through one entry at most, and then has no
 * other, so that entry alone decides. A folio of the page cache can have many
 * writers, and runs only while it is sealed: no entry lets it be written, it is
 * not pinned, and the kernel unseals it before a write of its own. Both steps
 * need the folio's lock.
 */
#include <linux/export.h>
#include <linux/magic.h>
#include <linux/pagemap.h>
#include <linux/rmap.h>
#include <linux/swap.h>
#include <asm/vdso.h>

#include "scan.h"

static_assert(PKK_PAGE_BYTES == PAGE_SIZE);

pte_t __pkk_limit_pte(pte_t pte)
{
	/* Special entries never get to run, and may have no struct page. */
	if (pte_exec(pte) ||
	    (!pte_special(pte) && !pte_devmap(pte) && pkk_is_sealed(page_folio(pte_page(pte)))))
		return pte_wrprotect(pte);
	return pte;
}
EXPORT_SYMBOL(__pkk_limit_pte);

void pkk_scan_page(struct page *page, struct pkk_sites *sites)
{
	pkk_find_sites(page_address(page), sites);
	pkk_count(PKK_SCANNED_PAGES);
}

static bool has_stray_references(struct folio *folio, int ours)
{
	int before = folio_expected_ref_count(folio);
	int count;

	/* GUP-fast rereads the entry after it takes its reference, so one of us sees the other. */
	smp_mb();
	count = folio_ref_count(folio);
	/* Another process may be mapping or unmapping the folio: trust the smaller figure. */
	smp_rmb();
	return count > min(before, folio_expected_ref_count(folio)) + ours;
}

/* Not all who write through a reference take a pin, so any that is not explained counts as one. */
bool pkk_is_pinned(struct folio *folio, int ours)
{
	if (!has_stray_references(folio, ours))
		return false;
	lru_add_drain();
	return has_stray_references(folio, ours);
}

/* Whether every write to @folio is known to pass pkk_before_write() or pkk_limit_pte(). */
bool pkk_can_seal(struct folio *folio)
{
	struct address_space *mapping = folio_mapping(folio);

	if (!mapping || !mapping->host || !S_ISREG(mapping->host->i_mode) ||
	    folio_test_pmd_mappable(folio) || !folio_test_uptodate(folio))
		return false;

	switch (mapping->host->i_sb->s_magic) {
	case EROFS_SUPER_MAGIC_V1:
	case EXT4_SUPER_MAGIC:
	case RAMFS_MAGIC:
	case SQUASHFS_MAGIC:
	case TMPFS_MAGIC:
	case XFS_SUPER_MAGIC:
		return true;
	default:
		return false;
	}
}

static bool restrict_entries(struct folio *folio, struct vm_area_struct *vma,
			     unsigned long address, void *sealing)
{
	/* Wait for whoever is installing an entry, and has already tested the seal. */
	DEFINE_FOLIO_VMA_WALK(walk, folio, vma, address, PVMW_SYNC);

	while (page_vma_mapped_walk(&walk)) {
		if (!walk.pte || !pte_present(ptep_get(walk.pte)))
			continue;
		if (sealing)
			ptep_set_wrprotect(vma->vm_mm, walk.address, walk.pte);
		else
			pkk_forbid_running(walk.pte);
	}
	return true;
}

static void restrict_mappings(struct folio *folio, bool sealing)
{
	struct rmap_walk_control control = {
		.rmap_one = restrict_entries,
		.arg = (void *)sealing,
	};

	rmap_walk(folio, &control);
	/* A mapping that the walk no longer finds may still be waiting for its flush. */
	flush_tlb_all();
}

static void mark_if_clean(struct folio *folio)
{
	struct pkk_sites sites;
	bool clean = true;
	long i;

	for (i = 0; i < folio_nr_pages(folio); i++) {
		pkk_scan_sealed_page(folio_page(folio, i), &sites);
		clean &= !sites.count;
	}
	if (clean)
		set_bit(PG_pkk_clean, &folio->flags);
}

/* The caller has locked @folio, and holds one reference. */
int pkk_seal(struct folio *folio)
{
	if (pkk_is_pinned(folio, 1))
		return -EBUSY;

	set_bit(PG_pkk_sealed, &folio->flags);
	/* From here on, pkk_limit_pte() lets no new entry be writable. */
	smp_mb__after_atomic();
	if (mapping_writably_mapped(folio_mapping(folio)))
		restrict_mappings(folio, true);

	if (pkk_is_pinned(folio, 1)) {
		clear_bit(PG_pkk_sealed, &folio->flags);
		return -EBUSY;
	}
	mark_if_clean(folio);
	return 0;
}

void pkk_unseal(struct folio *folio)
{
	/* Direct I/O zeroes pinned pages without the lock, and pkk_seal() is about to fail. */
	if (folio_maybe_dma_pinned(folio) && !folio_test_locked(folio))
		return;
	WARN_ON_ONCE(!folio_test_locked(folio));
	might_sleep();

	clear_bit(PG_pkk_clean, &folio->flags);
	restrict_mappings(folio, false);
	clear_bit(PG_pkk_sealed, &folio->flags);
}
EXPORT_SYMBOL(pkk_unseal);

/* Its pages belong to the kernel's image, and a debugger writes to a copy. */
static void __init seal_vdso(const struct vdso_image *image)
{
	unsigned long offset;

	for (offset = 0; pkk_scanning() && offset < image->size; offset += PAGE_SIZE) {
		struct folio *folio = virt_to_folio(image->data + offset);

		set_bit(PG_pkk_sealed, &folio->flags);
		mark_if_clean(folio);
	}
}

static int __init seal_vdsos(void)
{
	seal_vdso(&vdso_image_64);
#ifdef CONFIG_IA32_EMULATION
	seal_vdso(&vdso_image_32);
#endif
	return 0;
}

/* After their alternatives have been applied. */
subsys_initcall_sync(seal_vdsos);

static bool unseal_for_fault(struct vm_fault *vmf, struct folio *folio)
{
	pte_t expected = pte_set_flags(vmf->orig_pte, _PAGE_NX);
	bool unchanged;

	/* Waiting for the lock takes a reference, which its holder would count as a pin. */
	if (!folio_trylock(folio)) {
		pte_unmap_unlock(vmf->pte, vmf->ptl);
		schedule_timeout_killable(1);
		return false;
	}
	folio_get(folio);
	pte_unmap_unlock(vmf->pte, vmf->ptl);
	if (pkk_is_sealed(folio))
		pkk_unseal(folio);

	/* Go on at once, or a thread that runs the page would seal it again first. */
	vmf->pte = pte_offset_map_lock(vmf->vma->vm_mm, vmf->pmd, vmf->address, &vmf->ptl);
	unchanged = vmf->pte && pte_same(ptep_get(vmf->pte), expected);
	if (unchanged)
		vmf->orig_pte = expected;
	else if (vmf->pte)
		pte_unmap_unlock(vmf->pte, vmf->ptl);
	folio_unlock(folio);
	folio_put(folio);
	return unchanged;
}

bool __pkk_prepare_write(struct vm_fault *vmf, struct folio *folio)
{
	if (folio && (vmf->vma->vm_flags & VM_SHARED) && pkk_is_sealed(folio)) {
		pkk_note_store(vmf, folio);
		return unseal_for_fault(vmf, folio);
	}
	if (pte_exec(vmf->orig_pte)) {
		pkk_note_store(vmf, folio);
		pkk_forbid_running(vmf->pte);
		flush_tlb_page(vmf->vma, vmf->address);
		vmf->orig_pte = ptep_get(vmf->pte);
	}
	return true;
}
