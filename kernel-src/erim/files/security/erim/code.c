// SPDX-License-Identifier: GPL-2.0
/*
 * A locked process runs only private copies of inspected bytes. Nothing else
 * has those pages: no file, no other mapping, and no transfer that pinned them.
 */
#include <linux/highmem.h>
#include <linux/pagemap.h>
#include <linux/pkeys.h>
#include <linux/sched/signal.h>
#include <linux/security.h>
#include <linux/slab.h>

#include <asm/tlb.h>

#include "internal.h"

/* Any user can ask for a buffer of this size. */
#define LARGEST_COPY	SZ_256M

struct copy {
	unsigned long start;
	size_t size;
	/* With room for a seam on either side */
	u8 *bytes;
	/*
	 * The pages with a sequence. A thread that is stopped just after one
	 * must still find its check there.
	 */
	unsigned long *final;
};

/* Within one page. The caller holds the mmap lock for writing, here and below. */
static int transfer(unsigned long address, u8 *bytes, size_t size, unsigned int flags)
{
	struct page *page;
	long got = get_user_pages_remote(current->mm, address, 1, flags | FOLL_FORCE, &page, NULL);

	if (got != 1)
		return got ?: -EFAULT;
	if (flags & FOLL_WRITE) {
		memcpy_to_page(page, offset_in_page(address), bytes, size);
		set_page_dirty_lock(page);
	} else {
		memcpy_from_page(bytes, page, offset_in_page(address), size);
	}
	put_page(page);
	return 0;
}

static int read_seam(unsigned long address, u8 *bytes)
{
	struct vm_area_struct *vma = vma_lookup(current->mm, address);

	return vma && (vma->vm_flags & VM_EXEC) ? transfer(address, bytes, ERIM_SEAM, 0) : 0;
}

static bool is_beyond_file(unsigned long address)
{
	struct vm_area_struct *vma = vma_lookup(current->mm, address);

	return vma->vm_file && linear_page_index(vma, address) >=
	       DIV_ROUND_UP(i_size_read(file_inode(vma->vm_file)), PAGE_SIZE);
}

/* Zeros stand for the pages beyond a file's end. */
static int read_pages(struct copy *copy)
{
	for (size_t at = 0; at < copy->size; at += PAGE_SIZE) {
		int error = transfer(copy->start + at, copy->bytes + at, PAGE_SIZE, 0);

		if (error && !(error == -EFAULT && is_beyond_file(copy->start + at)))
			return error;
	}
	return 0;
}

static int inspect_pages(struct copy *copy, bool at_lock)
{
	int result = read_seam(copy->start - ERIM_SEAM, copy->bytes - ERIM_SEAM) ?:
		     read_seam(copy->start + copy->size, copy->bytes + copy->size);

	for (size_t at = 0; result >= 0 && at < copy->size; at += PAGE_SIZE) {
		result = erim_inspect(copy->bytes + at, copy->start + at, at_lock);
		if (result > 0 && !at_lock)
			__set_bit(at / PAGE_SIZE, copy->final);
		cond_resched();
	}
	return min(result, 0);
}

/* The range lies within one mapping. */
static int add_flags(unsigned long start, unsigned long end, vm_flags_t flags)
{
	VMA_ITERATOR(vmi, current->mm, start);
	struct vm_area_struct *vma = vma_find(&vmi, end), *prev = vma_prev(&vmi);
	struct mmu_gather tlb;
	int error;

	if (start > vma->vm_start)
		prev = vma;
	vma_find(&vmi, end);
	tlb_gather_mmu(&tlb, current->mm);
	error = mprotect_fixup(&vmi, &tlb, vma, &prev, start, end, vma->vm_flags | flags);
	tlb_finish_mmu(&tlb);
	return error;
}

static int give_rights(const struct copy *copy, vm_flags_t rights)
{
	unsigned long pages = copy->size / PAGE_SIZE, end;
	int error = 0;

	for (unsigned long page = 0; !error && page < pages; page = end) {
		bool is_final = test_bit(page, copy->final);

		end = is_final ? find_next_zero_bit(copy->final, pages, page) :
				 find_next_bit(copy->final, pages, page);
		error = add_flags(copy->start + page * PAGE_SIZE, copy->start + end * PAGE_SIZE,
				  rights | (is_final ? VM_SEALED : 0));
	}
	return error;
}

/* Other threads must not run a page that is half filled, so it starts with no rights. */
static int install(const struct copy *copy, unsigned long prot)
{
	unsigned long populate, address;
	int error = 0;

	address = do_mmap(NULL, copy->start, copy->size, PROT_NONE,
			  MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, 0, 0, &populate, NULL);
	if (IS_ERR_VALUE(address))
		return address;
	for (size_t at = 0; !error && at < copy->size; at += PAGE_SIZE) {
		if (memchr_inv(copy->bytes + at, 0, PAGE_SIZE))
			error = transfer(address + at, copy->bytes + at, PAGE_SIZE, FOLL_WRITE);
		cond_resched();
	}
	error = error ?: give_rights(copy, VM_READ | (prot & PROT_EXEC ? VM_EXEC : 0));
	if (error) {
		erim_say("address %#lx: its pages were lost, with error %d", address, error);
		force_sig(SIGKILL);
	}
	return error;
}

static int check_vma(struct vm_area_struct *vma, unsigned long prot, enum erim_occasion occasion)
{
	vm_flags_t flags = vma->vm_flags;

	if (flags & VM_SEALED)
		return occasion == ERIM_AT_LOCK ? -EACCES : -EPERM;
	if (flags & (VM_MAYSHARE | VM_IO | VM_PFNMAP))
		return -EACCES;
	if (occasion == ERIM_AT_LOCK)
		return 0;
	if (!(flags & VM_MAYEXEC))
		return -EACCES;
	if (occasion == ERIM_AT_MMAP)
		return 0;
	if (map_deny_write_exec(flags, VM_READ | VM_EXEC))
		return -EACCES;
	return security_file_mprotect(vma, prot, prot);
}

static int check_range(unsigned long start, unsigned long end, unsigned long prot,
		       enum erim_occasion occasion)
{
	VMA_ITERATOR(vmi, current->mm, start);
	struct vm_area_struct *vma;
	int error;

	/* Or the answer would tell of a domain's bytes. */
	if (erim_touches_domains(start, end))
		return -EPERM;
	if (end - start > LARGEST_COPY)
		return -ENOMEM;
	for_each_vma_range(vmi, vma, end) {
		if (vma->vm_start > start)
			break;
		error = check_vma(vma, prot, occasion);
		if (error)
			return error;
		start = vma->vm_end;
	}
	return start < end ? -ENOMEM : 0;
}

static bool is_vdso(unsigned long start)
{
	struct vm_area_struct *vma = vma_lookup(current->mm, start);

	return start == (unsigned long)current->mm->context.vdso && !vma->vm_file &&
	       !vma_is_anonymous(vma);
}

/* The copy is inspected if it is to be code. The vDSO is inspected, and stays. */
int erim_replace(unsigned long start, unsigned long end, unsigned long prot,
		 enum erim_occasion occasion)
{
	struct copy copy = { .start = start, .size = end - start };
	int error = check_range(start, end, prot, occasion);
	bool at_lock = occasion == ERIM_AT_LOCK;
	u8 *buffer;

	if (error)
		return error;
	buffer = kvzalloc(copy.size + 2 * ERIM_SEAM, GFP_KERNEL_ACCOUNT | __GFP_NOWARN);
	copy.bytes = buffer + ERIM_SEAM;
	copy.final = bitmap_zalloc(copy.size / PAGE_SIZE, GFP_KERNEL_ACCOUNT);
	error = buffer && copy.final ? read_pages(&copy) : -ENOMEM;
	if (!error && (prot & PROT_EXEC))
		error = inspect_pages(&copy, at_lock);
	if (!error && !(at_lock && is_vdso(start)))
		error = install(&copy, prot);
	bitmap_free(copy.final);
	kvfree(buffer);
	return error;
}

static int admit(unsigned long start, unsigned long end, enum erim_occasion occasion)
{
	int error;

	if (mmap_write_lock_killable(current->mm))
		return -EINTR;
	error = erim_replace(start, end, PROT_READ | PROT_EXEC, occasion);
	mmap_write_unlock(current->mm);
	return error;
}

unsigned long erim_map_code(struct file *file, unsigned long addr, unsigned long len,
			    unsigned long flags, unsigned long pgoff)
{
	int error;

	addr = vm_mmap(file, addr, len, PROT_READ, flags, pgoff << PAGE_SHIFT);
	if (IS_ERR_VALUE(addr))
		return addr;
	error = admit(addr, addr + PAGE_ALIGN(len), ERIM_AT_MMAP);
	if (!error)
		return addr;
	vm_munmap(addr, len);
	return error;
}

int erim_make_code(unsigned long start, unsigned long end, unsigned long prot, int pkey)
{
	if ((prot & ~(PROT_READ | PROT_EXEC)) || pkey > 0)
		return -EACCES;
	return admit(start, end, ERIM_AT_MPROTECT);
}

/* ptrace(), /proc/PID/mem and process_vm_readv() ignore keys, and two of them rights too. */
bool erim_refuses_gup(struct vm_area_struct *vma, bool write, bool foreign)
{
	if (foreign && (vma->vm_mm->erim_keys & BIT(vma_pkey(vma))))
		return true;
	return write && !(vma->vm_flags & VM_WRITE) && (vma->vm_flags & (VM_EXEC | VM_SEALED));
}
