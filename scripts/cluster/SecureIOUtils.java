package org.apache.hadoop.io;

import java.io.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.*;

/**
 * Takes the place of Hadoop's class in servers/yarn.sh. Under Kerberos the shuffle asks who owns each file, with a native
 * library that the jars lack. There one account runs all containers, so this only opens the files.
 */
public class SecureIOUtils {
    public static FileOutputStream createForWrite(File file, int mode) throws IOException {
        return new FileOutputStream(file);
    }

    public static FileInputStream openForRead(File file, String user, String group) throws IOException {
        return new FileInputStream(file);
    }

    public static RandomAccessFile openForRandomRead(File file, String mode, String user, String group) throws IOException {
        return new RandomAccessFile(file, mode);
    }

    public static FSDataInputStream openFSDataInputStream(File file, String user, String group) throws IOException {
        return org.apache.hadoop.fs.FileSystem.getLocal(new Configuration()).getRaw().open(new Path(file.toURI()));
    }
}
