// Prints the nanoseconds for one of PerfMark's spans, timed as spans.lua times ours.
import io.perfmark.PerfMark;
import io.perfmark.impl.Storage;

public class PerfMarkSpans {
  static final int RUNS = 1000, TURNS = 20000;

  static void loop() {
    for (int turn = 0; turn < TURNS; turn++) {
      PerfMark.startTask("work");
      PerfMark.stopTask("work");
    }
  }

  public static void main(String[] arguments) {
    PerfMark.setEnabled(true);
    long least = Long.MAX_VALUE;
    for (int run = 0; run < RUNS; run++) {
      long started = System.nanoTime();
      loop();
      least = Math.min(least, System.nanoTime() - started);
    }
    if (Storage.read().stream().allMatch(marks -> marks.isEmpty()))
      throw new IllegalStateException("PerfMark recorded nothing");
    System.out.println((double) least / TURNS);
  }
}
