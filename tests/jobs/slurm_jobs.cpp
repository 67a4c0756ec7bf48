#include "tests/jobs/real_jobs.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace rankscope::test;

/// Not named as a test, so ctest leaves it out: it needs the Slurm that .ci/legs/slurm.sh starts.
class SlurmJobs : public RealJobs {
    Q_OBJECT

public:
    SlurmJobs() : RealJobs("mpicc.mpich", {"srun", "--mpi=pmi2", "--kill-on-bad-exit", "-n"}) {}

private Q_SLOTS:
    void keepsTheLaunchesOfOneBatchJobApart() {
        writeFile(place_->path("job.sh"), "#!/bin/sh\n"
                                          "rankscope record -o alone -- true\n"
                                          "srun rankscope record -o run -- true\n"
                                          "srun rankscope record -o run -- true\n"
                                          "mpiexec.mpich -launcher slurm -n 3 rankscope record -o hydra -- true\n");
        const Ended ended = place_->run({"sbatch", "--wait", "--parsable", "-n", "3", "job.sh"});
        QVERIFY2(ended.status == 0, ended.err);
        const QString job = "run/job-" + QString::fromUtf8(ended.out.trimmed());
        QCOMPARE(place_->glob("run/*"), QStringList({job + ".0", job + ".1"}));
        QCOMPARE(place_->glob("run/*/rank.*").size(), 6);
        QCOMPARE(place_->glob("hydra/*").size(), 1);
        QCOMPARE(place_->glob("hydra/*/rank.[012]").size(), 3);
        QVERIFY(place_->shell("cat alone/*/rank.0/record.jsonl").out.contains("\"size\":1,"));
    }

    void blamesNoRankForACancelledJob() {
        writeFile(place_->path("job.sh"),
                  "#!/bin/sh\nsrun rankscope record -o run -- sh -c 'touch up.$SLURM_PROCID; exec sleep 100'\n");
        const QString job = QString::fromUtf8(
            place_->shell("mkdir run; sbatch --parsable -n 3 -o run/slurm-%j.out job.sh").out.trimmed());
        QTRY_COMPARE_WITH_TIMEOUT(place_->glob("up.*").size(), 3, patienceMs);
        place_->run({"scancel", job});
        QTRY_VERIFY_WITH_TIMEOUT(place_->run({"squeue", "--noheader"}).out.isEmpty(), patienceMs);
        const QJsonObject report = place_->report();
        QCOMPARE(report["verdict"]["ranks"], "");
        QVERIFY2(report["verdict"]["text"].toString().contains("cancel"),
                 qPrintable(report["verdict"]["text"].toString()));
    }
};

RANKSCOPE_SUITE(SlurmJobs)
#include "slurm_jobs.moc"
