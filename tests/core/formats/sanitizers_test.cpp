#include "tests/core/formats/reading.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace rankscope;
using namespace rankscope::test;

class SanitizersTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void reads_data() {
        addReadingColumns();
        addReadingRow(
            "use after free",
            "==7==ERROR: AddressSanitizer: heap-use-after-free on address 0x6020014 at pc 0x55d0c1a012cd bp 0x7ffe10 "
            "sp 0x7ffe08\n"
            "WRITE of size 4 at 0x6020014 thread T0\n"
            "    #0 0x55d0c1a012cc in int mesh::get<int>(int*, int) const /home/my files/mesh.h:9:14\n"
            "    #1 0x7f31a2c27249 in MPI_Send (/opt/mpi/lib/libmpi.so.12+0x27249)\n"
            "    #2 0x55d0c1a0179b  (/home/user/tide+0xe279b) (BuildId: 19ab49e9de7a7720)\n"
            "    #3 0x55d0c1a0179c in operator new(unsigned long) (/home/user/tide+0x10)\n"
            "    #4 0x55d0c1a0179d  (<unknown module>)\n"
            "\n"
            "0x6020014 is located 4 bytes inside of 16-byte region [0x6020010,0x6020020)\n"
            "freed by thread T0 here:\n"
            "    #0 0x55d0c1a01300 in drop tide.c:5\n"
            "\n"
            "previously allocated by thread T0 here:\n"
            "    #0 0x55d0c1a01400 in make tide.c:3\n"
            "\n"
            "SUMMARY: AddressSanitizer: heap-use-after-free mesh.h:9 in get\n"
            "==7==ABORTING\n",
            "asan use-after-free fatal code=heap-use-after-free pid=7",
            "int mesh::get<int>(int*, int) const@mesh.h:9 < MPI_Send@libmpi.so.12+0x27249 < @tide+0xe279b < operator "
            "new(unsigned long)@tide+0x10 | Freed here: drop@tide.c:5 | Allocated here: make@tide.c:3",
            "4 bytes inside of 16-byte region");
        addReadingRow("recover mode, then a crash", caseText("showcase-asan", "job.out", "[1,5]<stderr>:"),
                      "asan invalid-write error code=heap-buffer-overflow pid=9638; asan fatal-signal fatal signal=11 "
                      "code=SEGV pid=9638",
                      "apply_source@stencil.c:15 < * | Allocated here: *; fill_header@io.c:64 < *", "caused by a WRITE",
                      5);
        addReadingRow("three tools in one file", caseText("ubsan-lsan-outfile", "err.1"),
                      "asan invalid-read error code=heap-buffer-overflow pid=20881; ubsan integer-overflow error; lsan "
                      "definite-leak error pid=20881 bytes=1632",
                      "*; checksum@io.c:58 < fill_header@io.c:66 < *; * < halo_setup@halo.c:13 < *");
        addReadingRow("race", caseText("tsan-race", "job.out", "[1,1]<stderr>:"),
                      "tsan data-race error code=data race pid=6759",
                      "monitor_tick@monitor.c:30 < * | Conflicts with this access: monitor_main@monitor.c:13 | As if "
                      "synchronised by this sleep: usleep@heat+0x50aca < * | Thread created here: *",
                      "global 'ticks'", 1);
        addReadingRow("undefined behaviour without stacks", caseText("ubsan-plain", "job.out"),
                      "ubsan integer-overflow error; ubsan invalid-shift error; ubsan integer-overflow error; ubsan "
                      "integer-overflow error; ubsan invalid-shift error",
                      "@io.c:58; @io.c:59; @io.c:58; @io.c:58; @io.c:59");
        addReadingRow("uninitialised value",
                      "Uninitialized bytes in fwrite at offset 0 inside [0x701000000000, 8)\n"
                      "==tide==7==WARNING: MemorySanitizer: use-of-uninitialized-value\n"
                      "    #0 0x55d0c1a012cc in save /src/a.c:9:3\n"
                      "\n"
                      "  Uninitialized value was stored to memory at\n"
                      "    #0 0x55d0c1a012aa in copy /src/a.c:6:3\n"
                      "\n"
                      "  Uninitialized value was created by a heap allocation\n"
                      "    #0 0x55d0c1a01200 in make /src/a.c:2:3\n"
                      "\n"
                      "SUMMARY: MemorySanitizer: use-of-uninitialized-value /src/a.c:9:3 in save\n"
                      "Exiting\n",
                      "msan uninit-value fatal code=use-of-uninitialized-value pid=7",
                      "save@a.c:9 | Stored to memory here: copy@a.c:6 | Uninitialised value created here: make@a.c:2",
                      "bytes in fwrite");
        addReadingRow("an unknown type is kept",
                      "==7==ERROR: AddressSanitizer: tag-wobble found\n"
                      "    #0 0x55d0c1a012cc in f a.c:1\n"
                      "\n"
                      "SUMMARY: AddressSanitizer: tag-wobble a.c:1 in f\n",
                      "asan other error code=tag-wobble pid=7", "f@a.c:1");
        addReadingRow(
            "cut in a frame",
            "==7==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x10 at pc 0x55d0c1a012cd bp 0x1 sp 0x2\n"
            "READ of size 1 at 0x10 thread T0\n"
            "    #0 0x55d0c1a012cc in f a.c:15\n"
            "    #1 0x55d0c1a01300 in g a.c:2",
            "asan invalid-read error code=heap-buffer-overflow pid=7 cut", "f@a.c:15");
        addReadingRow("frames of a process with no headline", caseText("asan-harness-prefix-mixed", "consoleText"),
                      "asan invalid-read error code=heap-buffer-overflow pid=41177 cut",
                      "MPIDU_Init_shm_put@mpidu_init_shm.c:277 < MPIDU_shm_seg_alloc@mpidu_shm_alloc.c:110");
        addReadingRow("equal stacks with no pc to go by",
                      "==1==ERROR: AddressSanitizer: attempting double-free on 0x602000000010 in thread T0:\n"
                      "==2==ERROR: AddressSanitizer: attempting double-free on 0x602000000020 in thread T0:\n"
                      "    #0 0x7f1100001000 in free (/lib/libasan.so.8+0x1000)\n"
                      "    #1 0x551100002000 in f /src/a.c:1\n"
                      "\n"
                      "    #0 0x7f2200001000 in free (/lib/libasan.so.8+0x1000)\n"
                      "    #1 0x552200002000 in f /src/a.c:1\n"
                      "\n"
                      "SUMMARY: AddressSanitizer: double-free (/lib/libasan.so.8+0x1000) in free\n"
                      "SUMMARY: AddressSanitizer: double-free (/lib/libasan.so.8+0x1000) in free\n",
                      "asan double-free error code=double-free pid=1; asan double-free error code=double-free pid=2",
                      "free@libasan.so.8+0x1000 < f@a.c:1; free@libasan.so.8+0x1000 < f@a.c:1");
        addReadingRow("different stacks with no pc to go by",
                      "==1==ERROR: AddressSanitizer: attempting double-free on 0x602000000010 in thread T0:\n"
                      "==2==ERROR: AddressSanitizer: attempting double-free on 0x602000000020 in thread T0:\n"
                      "    #0 0x7f1100001000 in free (/lib/libasan.so.8+0x1000)\n"
                      "    #1 0x551100002000 in f /src/a.c:1\n"
                      "\n"
                      "    #0 0x7f2200001000 in free (/lib/libasan.so.8+0x1000)\n"
                      "    #1 0x552200002000 in g /src/a.c:2\n"
                      "\n"
                      "SUMMARY: AddressSanitizer: double-free (/lib/libasan.so.8+0x1000) in free\n"
                      "SUMMARY: AddressSanitizer: double-free (/lib/libasan.so.8+0x1000) in free\n",
                      "asan double-free error code=double-free pid=1 uncertain; asan double-free error "
                      "code=double-free pid=2 uncertain",
                      "; ");
        addReadingRow(
            "frames alternate",
            "==7==ERROR: AddressSanitizer: SEGV on unknown address 0x0 (pc 0x551100001000 bp 0x1 sp 0x2 T0)\n"
            "==8==ERROR: AddressSanitizer: SEGV on unknown address 0x0 (pc 0x552200003000 bp 0x1 sp 0x2 T0)\n"
            "    #0 0x552200003000 in g a.c:2\n"
            "    #0 0x551100001000 in f a.c:1\n"
            "    #1 0x552200004000 in callsG a.c:20\n"
            "    #1 0x551100004100 in callsF a.c:10\n"
            "\n"
            "\n"
            "==8==ABORTING\n"
            "==7==ABORTING\n",
            "asan fatal-signal fatal signal=11 code=SEGV pid=7; asan fatal-signal fatal signal=11 code=SEGV pid=8",
            "f@a.c:1 < callsF@a.c:10; g@a.c:2 < callsG@a.c:20");
        addReadingRow("two lists of leaks at once",
                      "==1==ERROR: LeakSanitizer: detected memory leaks\n"
                      "==2==ERROR: LeakSanitizer: detected memory leaks\n"
                      "Direct leak of 8 byte(s) in 1 object(s) allocated from:\n"
                      "    #0 0x7f1100001000 in free (/lib/libasan.so.8+0x1000)\n"
                      "    #1 0x551100002000 in f /src/a.c:1\n"
                      "\n"
                      "Indirect leak of 9 byte(s) in 1 object(s) allocated from:\n"
                      "    #0 0x7f2200001000 in free (/lib/libasan.so.8+0x1000)\n"
                      "    #1 0x552200002000 in g /src/a.c:2\n"
                      "\n",
                      "lsan definite-leak error bytes=8; lsan indirect-leak warning bytes=9",
                      "* < f@a.c:1; * < g@a.c:2");
        addReadingRow("not a sanitizer",
                      "panic: runtime error: index out of range\n"
                      "ERROR: MySanitizer: off\n",
                      "");
    }

    void reads() { checkReadingRow(); }

    void untanglesSixRanksByTheirAddresses() {
        const Reading reading(caseText("asan-color-interleaved", "job.out"));
        QMap<QString, QList<std::int64_t>> pidsByFault;
        for (const Reading::Found& one : reading.found) {
            const QString stacks = reading.stacksOf(one);
            pidsByFault[QString::fromStdString(one.report.kind) + " " + stacks.section(" < ", 0, 0)] << one.pid;
            QCOMPARE(stacks.count("Allocated here: __interceptor_calloc"), 1);
            QVERIFY(!one.report.stackUncertain && !one.report.cutOff);
        }
        const QMap<QString, QList<std::int64_t>> expected{
            {"invalid-write apply_source@stencil.c:15", {3442, 3443, 3440, 3441, 3438, 3439}},
            {"invalid-read smooth_edges@stencil.c:24", {3439, 3440}},
            {"invalid-read smooth_edges@stencil.c:25", {3443, 3440}}};
        QCOMPARE(pidsByFault, expected);
    }

    void pairsMixedLeaksWithTheirOwnStacks() {
        const Reading reading(caseText("many-leaks-unlabelled", "job.out"));
        QMap<QString, int> counts;
        for (const Reading::Found& one : reading.found) {
            const QString caller = reading.stacksOf(one).section(" < ", 1, 1);
            ++counts[QString::fromStdString(one.report.kind) + " " + QString::number(one.bytes) + " " + caller];
        }
        const QMap<QString, int> expected{{"definite-leak 136 ", 6},
                                          {"definite-leak 40 leakA()@many.cpp:8", 6},
                                          {"definite-leak 16 leakB()@many.cpp:8", 3},
                                          {"indirect-leak 816 ", 6},
                                          {"indirect-leak 64 ", 6},
                                          {"indirect-leak 7 leakB()@many.cpp:8", 3}};
        QCOMPARE(counts, expected);
    }

    void givesStacksToHeadlinesThatAllCameFirst() {
        const Reading reading(caseText("asan-four-headers-first", "run_tests.log"));
        QCOMPARE(reading.found.size(), 4U);
        for (const Reading::Found& one : reading.found) {
            QCOMPARE(one.report.kind, "invalid-read");
            QCOMPARE(reading.stacksOf(one).count(" < "), 3);
            // The frames in its text lie in the same library mapping as its headline's pc.
            const QString text = QString::fromStdString(one.text);
            QVERIFY(text.contains("#0 " + text.section(" at pc ", 1).left(11)));
            QVERIFY(one.report.cutOff && !one.report.stackUncertain);
        }
    }
};

RANKSCOPE_SUITE(SanitizersTest)
#include "sanitizers_test.moc"
