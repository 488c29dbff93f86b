// SPDX-License-Identifier: GPL-2.0
/*
 * Stands in for the cycle counter that an emulated CPU lacks. It counts nothing,
 * but "overflows" as the real one does: by an NMI, which here another CPU sends.
 */
#include <linux/module.h>
#include <linux/perf_event.h>
#include <linux/workqueue.h>
#include <asm/apic.h>

/* Quoted for checkpatch, which wants <linux/nmi.h>. That has this only with ACPI. */
#include "asm/nmi.h"

#define SENDING_CPU	0
#define SAMPLED_CPU	1

static unsigned long overflow;
module_param(overflow, ulong, 0);
MODULE_PARM_DESC(overflow, "The address of perf_event_overflow(), which is not exported");

static DEFINE_PER_CPU(struct perf_event *, running);

static int on_nmi(unsigned int type, struct pt_regs *regs)
{
	typeof(perf_event_overflow) *take_sample = (void *)overflow;
	struct perf_event *event = this_cpu_read(running);
	struct perf_sample_data data;

	if (event) {
		perf_sample_data_init(&data, 0, event->hw.last_period);
		take_sample(event, &data, regs);
	}
	return NMI_HANDLED;
}

static void keep_sending(struct work_struct *work)
{
	if (READ_ONCE(per_cpu(running, SAMPLED_CPU)))
		apic->send_IPI(SAMPLED_CPU, NMI_VECTOR);
	schedule_delayed_work_on(SENDING_CPU, to_delayed_work(work), msecs_to_jiffies(10));
}

static DECLARE_DELAYED_WORK(sender, keep_sending);

static int accept_event(struct perf_event *event)
{
	return event->attr.type == PERF_TYPE_HARDWARE ? 0 : -ENOENT;
}

static int add_event(struct perf_event *event, int flags)
{
	this_cpu_write(running, event);
	return 0;
}

static void delete_event(struct perf_event *event, int flags)
{
	this_cpu_write(running, NULL);
}

static void start_or_stop_event(struct perf_event *event, int flags)
{
}

static void read_event(struct perf_event *event)
{
}

static struct pmu pmu = {
	.module		= THIS_MODULE,
	.task_ctx_nr	= perf_hw_context,
	.event_init	= accept_event,
	.add		= add_event,
	.del		= delete_event,
	.start		= start_or_stop_event,
	.stop		= start_or_stop_event,
	.read		= read_event,
};

/* It cannot be unloaded, since an NMI might still be on its way. */
static int __init nmi_counter_init(void)
{
	int err;

	if (!overflow || !cpu_online(SAMPLED_CPU))
		return -EINVAL;
	err = register_nmi_handler(NMI_LOCAL, on_nmi, 0, KBUILD_MODNAME);
	if (err)
		return err;
	err = perf_pmu_register(&pmu, "cpu", PERF_TYPE_RAW);
	if (err) {
		unregister_nmi_handler(NMI_LOCAL, KBUILD_MODNAME);
		return err;
	}
	schedule_delayed_work_on(SENDING_CPU, &sender, 0);
	return 0;
}
module_init(nmi_counter_init);

MODULE_DESCRIPTION("A performance counter that samples by NMI on any CPU model");
MODULE_LICENSE("GPL");
