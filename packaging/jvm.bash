# How Larder's JVM starts, from a checkout and from the archive alike. Whoever sources this sets
# $jdk to a Java home and $lib to the folder of the jars.

# Only the commands that run sentinels get the jars of Ratis, which a server would search in vain.
list_jars() {
  local LC_ALL=C jar # The ahead-of-time cache needs the same order in every locale.
  for jar in "$lib"/*.jar; do
    case ${jar##*/} in
      ratis-* | slf4j-*) ratis+=:$jar ;;
      *) jars+=${jars:+:}$jar ;;
    esac
  done
}
jars= ratis=
list_jars

# The data lives outside the Java heap, so a small heap and the simplest collector do best.
java=("$jdk/bin/java" -cp "$jars"
  --enable-native-access=ALL-UNNAMED -XX:+UseSerialGC -Xms16m -Xmn8m -XX:-UsePerfData
  -Dio.netty.leakDetection.level=disabled -Dio.netty.jfr.enabled=false)

# A request follows a long chain of references, and reaches native memory faster through Unsafe.
java+=(-XX:-UseCompressedOops -Dlarder.unsafe=true --add-exports java.base/jdk.internal.misc=ALL-UNNAMED)

# Copying less of compiled methods into their callers saves the compiler a third of its time.
java+=(-XX:InlineSmallCode=1000)

# The C library would keep the tens of megabytes that the compiler has freed.
java+=(-XX:TrimNativeHeapInterval=2000 -Xlog:trimnative=off)

# Native libraries are unpacked into the temporary folder, and the JVM does not look at TMPDIR.
if [[ -d ${TMPDIR:-} && -w $TMPDIR ]]; then
  java+=(-Djava.io.tmpdir="$TMPDIR")
fi

# With no locale, as in most containers, the JVM would take arguments and paths as ASCII.
if [[ -z ${LC_ALL:-}${LC_CTYPE:-}${LANG:-} ]]; then
  export LC_CTYPE=C.UTF-8
fi

# Writes the JVM's ahead-of-time cache, which belongs to one JDK and one set of jars. It holds no
# method profiles: those should come from real traffic.
rehearse() { # CACHE JVM_OPTION...
  "${java[@]}" -XX:AOTCacheOutput="$1" -XX:+UnlockDiagnosticVMOptions -XX:-AOTRecordTraining \
    "${@:2}" dev.larder.cli.Rehearsal </dev/null
}

# Replaces the shell with Larder. The cache only speeds up the start, so it may be missing, and
# options that rule it out draw no warning.
launch() { # CACHE ARGUMENT...
  if [[ -r $1 ]]; then
    java+=(-XX:AOTCache="$1" -Xlog:aot=off -Xlog:cds=off)
  fi
  shift

  # redis-server's way to start a sentinel.
  if [[ ${2:-} == --sentinel && $1 != cluster ]]; then
    set -- sentinel "$1" "${@:3}"
  fi
  case ${1:-} in
    sentinel) java+=(-cp "$jars$ratis" --sun-misc-unsafe-memory-access=allow -XX:TieredStopAtLevel=1) ;;
    local) java+=(-cp "$jars$ratis" --sun-misc-unsafe-memory-access=allow) ;;
  esac

  local options
  read -ra options <<<"${LARDER_JAVA_OPTS:-}"
  if [[ ${LARDER_JAVA_OPTS:-} =~ \+Use(G1|Z|Parallel|Shenandoah)GC ]]; then
    java+=(-XX:-UseSerialGC)
  fi
  exec "${java[@]}" ${options[@]+"${options[@]}"} dev.larder.cli.Main "$@"
}
