package io.tablestoresync.bench;

import io.tablestoresync.bench.report.ResultStore;
import io.tablestoresync.bench.scenario.Results;
import io.tablestoresync.bench.scenario.Sample;
import io.tablestoresync.bench.scenario.Scenario;
import io.tablestoresync.bench.suite.Suite;
import io.tablestoresync.bench.suite.Unit;
import io.tablestoresync.bench.testbed.ExactCopy;
import io.tablestoresync.bench.testbed.Testbed;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a plan. Results are saved after every run; a failed scenario is discarded and the others continue. */
final class Benchmark {
    private static final Logger LOG = LoggerFactory.getLogger(Benchmark.class);

    private final List<Sample> samples = new ArrayList<>();
    private final Set<Scenario> failed = new HashSet<>();
    private final BenchmarkPlan plan;
    private final ResultStore store;
    private final String environment;

    Benchmark(BenchmarkPlan plan, ResultStore store, String environment) {
        this.plan = plan;
        this.store = store;
        this.environment = environment;
    }

    /** Returns whether every scenario made exact copies. */
    boolean runOn(Testbed testbed) throws IOException, InterruptedException {
        for (Scenario scenario : plan.getTimedScenarios()) {
            LOG.info("Warming up for {}", scenario);
            try {
                testbed.warmUp(scenario);
            } catch (IOException e) {
                discardScenario(scenario, e);
            }
        }
        for (Scenario scenario : plan.getRuns()) {
            if (!failed.contains(scenario)) {
                measure(testbed, scenario);
            }
            saveResults();
        }
        return failed.isEmpty();
    }

    private void measure(Testbed testbed, Scenario scenario) throws InterruptedException {
        try {
            Sample sample = ExactCopy.measure(testbed, scenario);
            LOG.info("{} took {}", scenario, Unit.SECONDS.format(sample.wallSeconds()));
            samples.add(sample);
        } catch (IOException e) {
            discardScenario(scenario, e);
        }
    }

    private void discardScenario(Scenario scenario, IOException cause) {
        LOG.error("{} failed, so its samples are discarded: {}", scenario, cause.toString());
        failed.add(scenario);
        samples.removeIf(sample -> sample.scenario().equals(scenario));
    }

    private void saveResults() throws IOException {
        for (Suite suite : plan.suites()) {
            List<Scenario> scenarios = suite.getScenarios(plan.rows());
            List<Sample> suiteSamples = samples.stream()
                    .filter(sample -> scenarios.contains(sample.scenario()))
                    .toList();
            store.save(suite, new Results(plan.rows(), environment, suiteSamples));
        }
    }
}
