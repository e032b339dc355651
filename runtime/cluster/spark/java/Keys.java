package hivesh;

import java.io.IOException;
import java.security.*;
import java.security.spec.X509EncodedKeySpec;
import java.util.Map;
import javax.crypto.Cipher;
import org.apache.spark.api.plugin.*;

/**
 * Brings the application's key to an executor. Spark's messages are not encrypted by default, so the executor asks with
 * a public key of its own.
 */
public class Keys implements SparkPlugin, DriverPlugin {
    static final String CIPHER = "RSA/ECB/OAEPWithSHA-256AndMGF1Padding";
    static volatile PluginContext executor;
    static byte[] key;

    public DriverPlugin driverPlugin() {
        return this;
    }

    public ExecutorPlugin executorPlugin() {
        return new KeysOfExecutor();
    }

    public Object receive(Object publicKey) throws Exception {
        Cipher cipher = Cipher.getInstance(CIPHER);
        cipher.init(Cipher.ENCRYPT_MODE, (Key) KeyFactory.getInstance("RSA").generatePublic(new X509EncodedKeySpec((byte[]) publicKey)));
        return cipher.doFinal(SparkDriver.current.key);
    }

    static synchronized byte[] fetch() throws IOException {
        if (key == null) {
            try {
                KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
                generator.initialize(2048);
                KeyPair pair = generator.generateKeyPair();
                Cipher cipher = Cipher.getInstance(CIPHER);
                cipher.init(Cipher.DECRYPT_MODE, (Key) pair.getPrivate());
                key = cipher.doFinal((byte[]) executor.ask(pair.getPublic().getEncoded()));
            } catch (Exception e) {
                throw new IOException("cannot get the application's key from its driver: " + e, e);
            }
        }
        return key;
    }
}

class KeysOfExecutor implements ExecutorPlugin {
    public void init(PluginContext context, Map settings) {
        Keys.executor = context;
    }
}
