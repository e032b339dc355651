import static org.apache.iceberg.types.Types.NestedField.optional;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.*;
import org.apache.iceberg.data.GenericAppenderFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Types;

/**
 * Makes the tables of java.zip in /lake with Iceberg 1.11's own library, as a streaming job would write them.
 * It needs that jar and Hadoop's on the class path.
 */
public class MakeTables {
  static final Schema SCHEMA = new Schema(
      optional(1, "id", Types.IntegerType.get()), optional(2, "word", Types.StringType.get()), optional(3, "k", Types.IntegerType.get()));

  public static void main(String[] args) throws Exception {
    Table table = create("equality", "2");
    int k = 0;
    for (FileFormat format : List.of(FileFormat.PARQUET, FileFormat.ORC, FileFormat.AVRO)) {
      k++;
      table.newAppend().appendFile(rows(table, format, k, row(1, "a", k), row(2, "b", k), row(null, "c", k), row(4, "d", k))).commit();
    }
    // An upsert: the delete does not reach the row of its own commit.
    table.newRowDelta().addDeletes(deletes(table, FileFormat.PARQUET, 1, "id", 2))
        .addRows(rows(table, FileFormat.PARQUET, 1, row(2, "new", 1))).commit();
    table.newRowDelta().addDeletes(deletes(table, FileFormat.AVRO, 2, "id", null))
        .addDeletes(deletes(table, FileFormat.ORC, 3, "word", "d")).commit();
    // With no partitions, a delete reaches those of older specs.
    table.updateSpec().removeField("k").commit();
    table.newRowDelta().addDeletes(deletes(table, FileFormat.PARQUET, null, "id", 1)).commit();

    table = create("vectors", "3");
    DataFile file = rows(table, FileFormat.PARQUET, 1, row(1, "a", 1), row(2, "b", 1), row(3, "c", 1), row(4, "d", 1));
    table.newAppend().appendFile(file).commit();
    var vectors = new BaseDVFileWriter(OutputFileFactory.builderFor(table, 1, 1).format(FileFormat.PUFFIN).build(), path -> null);
    try (vectors) {
      vectors.delete(file.location(), 0, table.spec(), partition(table, 1));
      vectors.delete(file.location(), 2, table.spec(), partition(table, 1));
    }
    table.newRowDelta().addDeletes(vectors.result().deleteFiles().get(0)).commit();
    table.updateSchema().addColumn("note", Types.StringType.get(), Literal.of("none")).commit();
  }

  static Table create(String name, String version) {
    PartitionSpec spec = PartitionSpec.builderFor(SCHEMA).identity("k").build();
    return new HadoopTables(new Configuration()).create(SCHEMA, spec, Map.of("format-version", version), "/lake/" + name);
  }

  static Record row(Integer id, String word, int k) {
    Record row = GenericRecord.create(SCHEMA);
    row.set(0, id);
    row.set(1, word);
    row.set(2, k);
    return row;
  }

  static StructLike partition(Table table, Integer k) {
    return k == null ? null : GenericRecord.create(table.spec().partitionType()).copy("k", k);
  }

  static EncryptedOutputFile newFile(Table table, FileFormat format) {
    return OutputFileFactory.builderFor(table, 1, 1).operationId(UUID.randomUUID().toString()).format(format).build().newOutputFile();
  }

  static DataFile rows(Table table, FileFormat format, int k, Record... rows) throws Exception {
    var writer = new GenericAppenderFactory(SCHEMA, table.spec()).newDataWriter(newFile(table, format), format, partition(table, k));
    try (writer) {
      writer.write(List.of(rows));
    }
    return writer.toDataFile();
  }

  static DeleteFile deletes(Table table, FileFormat format, Integer k, String column, Object value) throws Exception {
    Schema key = SCHEMA.select(column);
    int[] ids = {key.columns().get(0).fieldId()};
    var writer = new GenericAppenderFactory(SCHEMA, table.spec(), ids, key, null)
        .newEqDeleteWriter(newFile(table, format), format, partition(table, k));
    Record row = GenericRecord.create(key);
    row.set(0, value);
    try (writer) {
      writer.write(row);
    }
    return writer.toDeleteFile();
  }
}
