// SPDX-License-Identifier: GPL-2.0
#include <curses.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "view/screen.h"
#include "view/words.h"
#include "util/duration.h"

/* The width of the columns but the number and the peer, with all the spaces. */
#define FIXED_COLUMNS 57
#define MIN_NUMBER_WIDTH 4
#define MIN_PEER_WIDTH 15
#define MAX_PEER_WIDTH 47
#define PAGE_ROWS 10

struct screen {
	SCREEN *terminal;
	size_t first; /* row */
	bool hide_phases;
	enum module_kind module; /* in the last frame */
	int number_width;
	int y;
};

struct screen *screen_open(void)
{
	SCREEN *terminal = newterm(NULL, stdout, stdin);
	struct screen *screen;

	if (!terminal)
		return NULL;
	screen = xzalloc(sizeof(*screen));
	screen->terminal = terminal;
	if (!tigetstr("cup")) {
		screen_close(screen);
		return NULL;
	}
	cbreak();
	noecho();
	nodelay(stdscr, TRUE);
	keypad(stdscr, TRUE);
	curs_set(0);
	return screen;
}

static void put_line(struct screen *screen, attr_t style, const char *text)
{
	if (screen->y >= LINES)
		return;
	mvaddnstr(screen->y, 0, text, COLS);
	mvchgat(screen->y, 0, -1, style, 0, NULL);
	screen->y++;
}

__printf(2, 3) static void put_note(struct screen *screen, const char *format,
				    ...)
{
	char line[sizeof(struct phrase) + 32];
	va_list args;

	va_start(args, format);
	g_vsnprintf(line, sizeof(line), format, args);
	va_end(args);
	put_line(screen, A_NORMAL, line);
}

/* A peer too long for its column, as IPv6 often is, gets a line to itself. */
static void put_columns(struct screen *screen, attr_t style,
			const char *const cells[9])
{
	u64 room = sub_or_zero(COLS, FIXED_COLUMNS + screen->number_width);
	int width = (int)min_u64(max_u64(room, MIN_PEER_WIDTH), MAX_PEER_WIDTH);
	char *head = xasprintf("%*s %-6s %s", screen->number_width, cells[0],
			       cells[1], cells[2]);
	char *line;

	if ((int)strlen(cells[2]) > width) {
		put_line(screen, style, head);
		*head = '\0';
	}
	line = xasprintf("%-*s %7s %10s %7s %9s %7s %3s",
			 screen->number_width + (int)strlen(" client ") + width,
			 head, cells[3], cells[4], cells[5], cells[6], cells[7],
			 cells[8]);
	put_line(screen, style, line);
	free(line);
	free(head);
}

static struct label usage_text(u32 used, u32 limit)
{
	struct label label = { "-" };

	if (limit)
		snprintf(label.s, sizeof(label.s), "%u/%u", used, limit);
	return label;
}

static void put_phases(struct screen *screen, const struct row *row)
{
	char lines[3][128] = { "        ", "     p50", "     p99" };

	for (unsigned int i = 0; i < row->latency_count; i++) {
		const struct row_latency *latency = &row->latency[i];
		struct label p50 = duration_text(latency->p50);
		struct label p99 = duration_text(latency->p99);
		const char *cells[ARRAY_SIZE(lines)] = { latency->name, p50.s,
							 p99.s };

		for (size_t j = 0; j < ARRAY_SIZE(lines); j++) {
			size_t used = strlen(lines[j]);

			snprintf(lines[j] + used, sizeof(lines[j]) - used,
				 " %10.10s", cells[j]);
		}
	}
	for (size_t j = 0; row->latency_count && j < ARRAY_SIZE(lines); j++)
		put_line(screen, A_NORMAL, lines[j]);
}

static const char *row_note(const struct row *row)
{
	if (row->close_reason)
		return row->close_reason;
	if (!row->identity.number && address_known(&row->identity.peer) &&
	    (row->stalled || row->counts.errors_total))
		return row->stalled ? "a connect gets no answer" : "a connect";
	return row->stalled ? "Calls get no Reply" : NULL;
}

static void put_nfs_faults(struct screen *screen, const struct row *row)
{
	for (unsigned int i = 0; i < NFS_FAULT_NR; i++)
		if (row->counts.nfs_faults[i])
			put_note(screen, "     %s: %s",
				 code_name(nfs_faults[i]),
				 text_count(row->counts.nfs_faults[i]).s);
}

static void put_row(struct screen *screen, const struct frame *frame,
		    const struct row *row)
{
	const struct levels_fact *levels = &row->levels;
	const struct row_counts *counts = &row->counts;
	bool ours = frame_is_exact(frame);
	struct address_text peer = address_text(&row->identity.peer);
	struct label rate = text_count((u64)frame_rate(frame, counts->rpcs));
	struct label bytes = text_bytes((u64)frame_rate(frame, counts->bytes));
	struct label sq = usage_text(levels->sq_used, levels->sq_depth);
	struct label credits = usage_text(levels->in_flight, levels->credits);
	struct label errors = text_count(counts->errors_total);
	const char *nameless = ours ? "(no connection)" : "(all connections)";
	struct label number = { "-" }, p99 = { "-" };

	if (row->identity.number) {
		snprintf(number.s, sizeof(number.s), "%u",
			 row->identity.number);
		nameless = "-";
	}
	if (row->latency_count)
		p99 = duration_text(row->latency[0].p99);
	put_columns(screen, A_BOLD,
		    (const char *[]){ number.s, side_name(row->side),
				      *peer.s ? peer.s : nameless, rate.s,
				      ours ? bytes.s : "-", p99.s, sq.s,
				      credits.s, errors.s });
	if (row_note(row)) {
		bool failed = !row->stalled && !row->close_reason;

		put_note(screen, "     %s: %s",
			 failed ? "failed" : row_state(row), row_note(row));
	}
	put_nfs_faults(screen, row);
	if (!screen->hide_phases)
		put_phases(screen, row);
}

static int number_width(const struct frame *frame)
{
	u32 highest = 0;

	for (size_t i = 0; i < frame->count; i++)
		highest = max_u64(highest, frame->rows[i].identity.number);
	return (int)max_u64(snprintf(NULL, 0, "%u", highest), MIN_NUMBER_WIDTH);
}

void screen_draw(struct screen *screen, const struct frame *frame)
{
	static const char *const heads[] = { "CONN",  "SIDE",	 "PEER",
					     "RPC/s", "BYTES/s", "P99",
					     "SQ",    "CREDITS", "ERR" };
	char *title =
		xasprintf("rpcrdma-trace top  %s  module: %s  lost events: %s",
			  frame->time.s, module_kind_name(frame->module),
			  text_count(frame->lost).s);

	/* A note of the change was written over the screen. */
	if (frame->module != screen->module)
		clear();
	screen->module = frame->module;
	erase();
	screen->y = 0;
	screen->number_width = number_width(frame);
	screen->first = min_u64(screen->first, sub_or_zero(frame->count, 1));
	put_line(screen, A_NORMAL, title);
	put_line(screen, A_NORMAL, "q: quit  p: phases  arrows: scroll");
	if (frame->coarse)
		put_line(
			screen, A_NORMAL,
			"Stock events show no connections, bytes, phases, Send Queue or server latency.");
	if (frame->tcp_mounts)
		put_note(screen, "NFS mounts that go over TCP, not RDMA: %llu",
			 frame->tcp_mounts);
	if (frame->errors.count)
		put_note(screen, "Errors: %s",
			 errors_summary(&frame->errors).s);
	put_columns(screen, A_REVERSE, heads);
	for (size_t i = screen->first; i < frame->count && screen->y < LINES;
	     i++)
		put_row(screen, frame, &frame->rows[i]);
	if (!frame->count)
		put_line(screen, A_NORMAL,
			 frame->module == MODULE_NONE ?
				 "Waiting for the rpcrdma module to be loaded." :
				 "No NFS over RDMA connection has been seen.");
	refresh();
	free(title);
}

bool screen_read_keys(struct screen *screen, const struct frame *frame)
{
	for (int key; (key = getch()) != ERR; screen_draw(screen, frame)) {
		switch (key) {
		case 'q':
			return false;
		case 'p':
			screen->hide_phases = !screen->hide_phases;
			break;
		case KEY_DOWN:
		case KEY_NPAGE:
			screen->first += key == KEY_DOWN ? 1 : PAGE_ROWS;
			break;
		case KEY_UP:
		case KEY_PPAGE:
			screen->first =
				sub_or_zero(screen->first,
					    key == KEY_UP ? 1 : PAGE_ROWS);
			break;
		}
	}
	return true;
}

void screen_close(struct screen *screen)
{
	if (!screen)
		return;
	endwin();
	delscreen(screen->terminal);
	free(screen);
}
