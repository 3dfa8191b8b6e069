import com.sun.management.OperatingSystemMXBean;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.FileReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Runs one JVM program many times, each time with its classes loaded again, so that their static state is fresh.
 *
 * <p>The arguments are the main class, and the descriptors of the requests and the replies, which
 * exec/process/server.rs describes. The program's classes use the public members here in place of the library's.
 */
public final class JudgeServer {
    public static FileDescriptor in;
    public static FileDescriptor out;

    private static final long POLL_MILLIS = 10;
    private static final OperatingSystemMXBean SYSTEM =
            (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    private static final ThreadGroup THREADS = new ThreadGroup("main");
    private static final Locale LOCALE = Locale.getDefault();
    private static final Properties PROPERTIES = System.getProperties();
    private static final PrintStream STANDARD_ERROR = System.err;

    private static long peakAtStart;
    private static FileOutputStream output;
    private static Map<String, String> variables;
    private static boolean hasExited;
    private static volatile boolean hasCrashed;

    /** The calling thread unwinds, and whatever the program prints from now on is lost, as if it had ended. */
    public static synchronized void exit(int status) throws IOException {
        hasCrashed = hasExited ? hasCrashed : status != 0;
        hasExited = true;
        output.close();
        throw new Error("System.exit");
    }

    public static String getenv(String name) {
        return variables.getOrDefault(name, System.getenv(name));
    }

    public static void main(String[] arguments) {
        try (BufferedReader requests = new BufferedReader(new FileReader("/dev/fd/" + arguments[1]));
                OutputStream replies = new FileOutputStream("/dev/fd/" + arguments[2])) {
            peakAtStart = peakBytes();
            for (String request; (request = requests.readLine()) != null; ) {
                replies.write(serve(arguments[0], request.split("\0", -1)).getBytes(StandardCharsets.UTF_8));
            }
        } catch (Throwable error) {
            error.printStackTrace(STANDARD_ERROR);
        }
        Runtime.getRuntime().halt(1);
    }

    private static String serve(String mainClass, String[] request) throws Exception {
        long started = cpuMicros();
        variables = Map.of(request[1], request[2]);
        String[] arguments = Arrays.copyOfRange(request, 3, request.length);
        boolean isInTime;
        // The streams are opened again, so that the program may close them.
        try (FileInputStream stdin = new FileInputStream("/dev/fd/0");
                FileOutputStream stdout = new FileOutputStream("/dev/fd/1")) {
            reset(stdin, stdout);
            Thread main = new Thread(THREADS, () -> callMain(mainClass, arguments), "main");
            main.setContextClassLoader(new FreshLoader());
            main.start();
            isInTime = awaitThreads(started + Long.parseLong(request[0]));
        }
        String end = !isInTime ? "late" : hasCrashed ? "crashed" : "finished";
        long memory = peakBytes() - peakAtStart;
        return String.join(" ", end, Long.toString(cpuMicros() - started), Long.toString(memory)).concat("\n");
    }

    /** The most memory that the process has had, which includes its stacks. It never falls. */
    private static long peakBytes() throws IOException {
        try (InputStream file = new FileInputStream("/proc/self/status")) {
            String status = new String(file.readAllBytes(), StandardCharsets.ISO_8859_1);
            int start = status.indexOf("VmHWM:") + "VmHWM:".length();
            return 1024 * Long.parseLong(status.substring(start, status.indexOf("kB", start)).trim());
        }
    }

    /** Undoes what a program usually changes in the library. */
    private static void reset(FileInputStream stdin, FileOutputStream stdout) throws IOException {
        in = stdin.getFD();
        out = stdout.getFD();
        output = stdout;
        hasExited = false;
        hasCrashed = false;
        System.setIn(new BufferedInputStream(stdin));
        System.setOut(new PrintStream(new BufferedOutputStream(stdout), true));
        System.setErr(STANDARD_ERROR);
        System.setProperties((Properties) PROPERTIES.clone());
        Locale.setDefault(LOCALE);
        Thread.setDefaultUncaughtExceptionHandler(null);
    }

    private static void callMain(String mainClass, String[] arguments) {
        try {
            ClassLoader loader = Thread.currentThread().getContextClassLoader();
            Method main = Class.forName(mainClass, true, loader).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) arguments);
        } catch (Throwable error) {
            synchronized (JudgeServer.class) {
                hasCrashed |= !hasExited;
            }
        }
    }

    /** Returns whether all of the program's threads have ended before the process has used this much CPU time. */
    private static boolean awaitThreads(long stopAt) throws InterruptedException {
        Thread[] first = new Thread[1];
        while (THREADS.enumerate(first) > 0) {
            if (first[0].isDaemon()) {
                throw new IllegalStateException("a daemon thread would outlive its run");
            }
            first[0].join(POLL_MILLIS);
            if (cpuMicros() > stopAt) {
                return false;
            }
        }
        return true;
    }

    private static long cpuMicros() {
        return SYSTEM.getProcessCpuTime() / 1000;
    }

    /** Defines its own copy of every class on the class path, which includes the runtime of Kotlin or Scala. */
    private static final class FreshLoader extends ClassLoader {
        private static final Map<String, byte[]> CLASSES = new ConcurrentHashMap<>();

        FreshLoader() {
            super(getPlatformClassLoader());
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] bytes = CLASSES.computeIfAbsent(name, FreshLoader::read);
            if (bytes == null) {
                throw new ClassNotFoundException(name);
            }
            return defineClass(name, bytes, 0, bytes.length);
        }

        @Override
        protected URL findResource(String name) {
            return getSystemResource(name);
        }

        private static byte[] read(String name) {
            try (InputStream file = getSystemResourceAsStream(name.replace('.', '/').concat(".class"))) {
                return file == null ? null : new ConstantPool(file.readAllBytes()).redirected();
            } catch (IOException error) {
                return null;
            }
        }
    }

    /** The table at the start of a class file, which names every field and method that its code uses. */
    private static final class ConstantPool {
        private static final Set<String> REDIRECTED = Set.of(
                "java/lang/System exit (I)V",
                "java/lang/System getenv (Ljava/lang/String;)Ljava/lang/String;",
                "java/io/FileDescriptor in Ljava/io/FileDescriptor;",
                "java/io/FileDescriptor out Ljava/io/FileDescriptor;");
        private static final int COUNT_OFFSET = 8;
        private static final byte TEXT = 1, LONG = 5, DOUBLE = 6, CLASS = 7, FIELD = 9, METHOD = 10;
        /** By an entry's tag, the bytes that follow the tag, apart from those of a text. */
        private static final int[] SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

        private final ByteBuffer file;
        /** By an entry's index, where its tag is. An unused index has 0. */
        private final int[] offsets;
        private int end = COUNT_OFFSET + 2;

        ConstantPool(byte[] bytes) {
            file = ByteBuffer.wrap(bytes);
            offsets = new int[file.getChar(COUNT_OFFSET)];
            for (int index = 1; index < offsets.length; index++) {
                byte tag = file.get(end);
                offsets[index] = end;
                end += 1 + SIZES[tag] + (tag == TEXT ? file.getChar(end + 1) : 0);
                if (tag == LONG || tag == DOUBLE) {
                    index++;
                }
            }
        }

        /** The class file with two more entries that name the server, which becomes the owner of some members. */
        byte[] redirected() {
            int nameIndex = offsets.length;
            for (int offset : offsets) {
                boolean isMember = file.get(offset) == FIELD || file.get(offset) == METHOD;
                if (isMember && REDIRECTED.contains(describe(offset))) {
                    file.putChar(offset + 1, (char) (nameIndex + 1));
                }
            }
            file.putChar(COUNT_OFFSET, (char) (nameIndex + 2));
            byte[] name = JudgeServer.class.getName().getBytes(StandardCharsets.UTF_8);
            ByteBuffer longer = ByteBuffer.allocate(file.capacity() + name.length + 6);
            longer.put(file.array(), 0, end);
            longer.put(TEXT).putChar((char) name.length).put(name);
            longer.put(CLASS).putChar((char) nameIndex);
            return longer.put(file.array(), end, file.capacity() - end).array();
        }

        private String describe(int member) {
            int owner = follow(member + 1);
            int nameAndType = follow(member + 3);
            return String.join(" ", text(owner + 1), text(nameAndType + 1), text(nameAndType + 3));
        }

        /** The offset of the entry whose index is at this offset. */
        private int follow(int reference) {
            return offsets[file.getChar(reference)];
        }

        private String text(int reference) {
            int entry = follow(reference);
            return new String(file.array(), entry + 3, file.getChar(entry + 1), StandardCharsets.UTF_8);
        }
    }
}
