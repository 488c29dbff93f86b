// SPDX-License-Identifier: GPL-2.0
/*
 * The saved stack pointers of all tasks, under the shadow stack's key. A task
 * knows only the number of its seat, and the seat names the task, so changing
 * either that number or thread.sp cannot move the task to another stack.
 */
#include <linux/idr.h>
#include <linux/mm.h>
#include <linux/mutex.h>
#include <linux/sched/task.h>
#include <linux/sched/task_stack.h>
#include <asm/pkk_frames.h>

#include "internal.h"

/* __switch_to_asm() knows this layout. */
struct seat {
	struct task_struct *task;
	unsigned long sp;
};

static_assert(sizeof(struct seat) == 1 << PKK_SEAT_SHIFT);
static_assert(PKK_SEATS >= PID_MAX_LIMIT);

#define SEATS_PER_PAGE	(PAGE_SIZE / sizeof(struct seat))

struct seat *pkk_seats __ro_after_init;

static DEFINE_IDA(taken_seats);
static DEFINE_MUTEX(growth_lock);
static unsigned int mapped_seats;

static int map_page(pte_t *pte, unsigned long address, void *page)
{
	set_pte_at(&init_mm, address, pte, mk_pte((struct page *)page, PAGE_SHADOW));
	return 0;
}

static int add_page(void)
{
	struct seat *first = pkk_seats + mapped_seats;
	struct page *page = pkk_get_shadow_page();
	int i;

	if (!page)
		return -ENOMEM;
	if (apply_to_page_range(&init_mm, (unsigned long)first, PAGE_SIZE, map_page, page)) {
		pkk_put_shadow_page(page);
		return -ENOMEM;
	}
	for (i = 0; i < SEATS_PER_PAGE; i++)
		if (first[i].task)
			pkk_write_shadow(&first[i].task, NULL);
	/* Pairs with pkk_take_seat(). */
	smp_store_release(&mapped_seats, mapped_seats + SEATS_PER_PAGE);
	return 0;
}

/* At the first fork, since init_task has seat 0 and is about to sleep. */
static void open_seats(void)
{
	struct vm_struct *area = get_vm_area(PKK_SEATS * sizeof(struct seat), VM_SPARSE);

	pkk_seats = area ? area->addr : NULL;
	if (!area || add_page())
		panic("pkk: no memory for the tasks' stack pointers");
	pkk_write_shadow(&pkk_seats->task, &init_task);
}

static int map_seat(unsigned int number)
{
	int err = 0;

	guard(mutex)(&growth_lock);
	if (!pkk_seats)
		open_seats();
	while (!err && number >= mapped_seats)
		err = add_page();
	return err;
}

int pkk_take_seat(struct task_struct *task)
{
	int number = ida_alloc_range(&taken_seats, 1, PKK_SEATS - 1, GFP_KERNEL);
	struct pt_regs *user_regs = task_pt_regs(task);

	if (number < 0)
		return -ENOMEM;
	/* Pairs with add_page(). */
	if (number >= smp_load_acquire(&mapped_seats) && map_seat(number)) {
		ida_free(&taken_seats, number);
		return -ENOMEM;
	}
	task->thread.pkk.seat = number;
	pkk_write_shadow(&pkk_seats[number].task, task);
	pkk_write_shadow(&pkk_seats[number].sp, task->thread.sp);
	/* Entries from user mode do not write this, and the way back goes by it. */
	if (pkk_shadow_regs(user_regs)->csx != __USER_CS)
		pkk_write_shadow(&pkk_shadow_regs(user_regs)->csx, __USER_CS);
	return 0;
}

/* After a fork that failed early, the number is still the parent's. */
void pkk_leave_seat(struct task_struct *task)
{
	unsigned int number = task->thread.pkk.seat % PKK_SEATS;

	if (pkk_seats[number].task != task)
		return;
	pkk_write_shadow(&pkk_seats[number].task, NULL);
	ida_free(&taken_seats, number);
}
